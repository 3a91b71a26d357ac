#include "monitors.hpp"

#include <ocfkit/schema/ocf.hpp>

#include <algorithm>

namespace ocfkit::lint {
namespace {

std::string_view role_of(const config::Operation& operation) {
    const auto* role = config::find_setting(operation.options, "role");
    return role != nullptr ? role->value : std::string_view();
}

bool is_switched_off(const Structure& structure, ResourceId id, const config::Operation& operation) {
    const auto* enabled = config::find_setting(operation.options, "enabled");
    if (enabled == nullptr && !structure.cluster.operation_defaults.empty()) {
        config::Precedence defaults;
        config::append_by_precedence(defaults, structure.cluster.operation_defaults);
        enabled = config::find_winner(defaults, "enabled",
                                      {.agent = structure.agent_of(id), .operation = &operation})
                      .plain;
    }
    return enabled != nullptr && config::parse_boolean(enabled->value) == false;
}

} // namespace

void visit_operations(const Structure& structure, ResourceId id,
                      const std::function<void(const Resource&, const config::Operation&)>& visit) {
    const auto& resource = structure[id];
    for (const auto& operation : resource.operations)
        visit(resource, operation);
    const auto* source = structure.template_of(id);
    if (source == nullptr)
        return;
    structure.budget.spend(source->operations.size() * (1 + resource.operations.size()) / 16, resource.span);
    // Pacemaker tells operations apart by name, and by whether they are for the promoted role.
    const auto key = [](const config::Operation& operation) {
        return std::pair(std::string_view(operation.name),
                         schema::promotion_role(role_of(operation)) == "Promoted");
    };
    for (const auto& operation : source->operations)
        if (std::ranges::count(resource.operations, key(operation), key) == 0)
            visit(*source, operation);
}

std::optional<Milliseconds> interval_of(const config::Operation& operation) {
    const auto* interval = config::find_setting(operation.options, "interval");
    return interval != nullptr ? parse_duration(interval->value) : std::nullopt;
}

Monitors::Monitors(const Model& model, ResourceId id) {
    const auto& structure = model.structure;
    visit_operations(structure, id, [&](const Resource& writer, const config::Operation& operation) {
        if (operation.name != "monitor")
            return;
        const bool recurs = config::find_setting(operation.options, "interval") != nullptr
                                ? interval_of(operation) != Milliseconds()
                                : writer.advised_operations;
        if (recurs && !is_switched_off(structure, id, operation))
            add(role_of(operation));
        else
            idle = &operation;
    });
    if (!structure[id].advised_monitors)
        return;
    add("");
    const auto* agent = model.instances.agent(id);
    promoted = promoted || agent == nullptr || !agent->metadata ||
               std::ranges::any_of(agent->metadata->actions, [](const schema::Action& action) {
                   return action.name == "monitor" && action.role == "Promoted";
               });
}

void Monitors::add(std::string_view role) {
    if (role.empty())
        started = unpromoted = true;
    else if (const auto named = schema::promotion_role(role); !named.empty())
        (named == "Promoted" ? promoted : unpromoted) = true;
    else if (same_ignoring_case(role, "Started"))
        started = true;
    else if (!same_ignoring_case(role, "Stopped"))
        started = promoted = unpromoted = true;
}

} // namespace ocfkit::lint
