#include "planned_resource.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

using Values = PlannedResource::Values;

Values parameters_of(const Model& model, ResourceId id, const std::string& node) {
    const auto here = model.instances.node_named(node);
    std::optional<Values> chosen;
    for (const auto& variant : model.instances.variants(id)) {
        if (here && !variant.nodes.contains(*here))
            continue;
        Values values;
        for (const auto* setting : variant.parameters)
            values[setting->name] = setting->value;
        if (chosen && *chosen != values) {
            const auto& resource = model.structure[id];
            throw InputError(variant.doubt ? variant.doubt : resource.span,
                             variant.doubt
                                 ? fmt::format("the parameters of {} depend on a rule that only a running "
                                               "cluster can evaluate",
                                               resource.id)
                                 : fmt::format("the parameters of {} differ by node, and '{}' is none of the "
                                               "cluster's; choose one with --node",
                                               resource.id, node));
        }
        chosen = std::move(values);
    }
    return chosen.value_or(Values());
}

std::map<std::string, PlannedResource::Operation> operations_of(const Structure& structure, ResourceId id) {
    static const std::vector<config::Operation> usual{
        {"start"}, {"stop"}, {"monitor"}, {"promote"}, {"demote"}};
    config::Precedence defaults;
    config::append_by_precedence(defaults, structure.cluster.operation_defaults);
    const auto* source = structure.template_of(id);
    std::map<std::string, PlannedResource::Operation> operations;
    for (const auto* written :
         {&structure[id].operations, source != nullptr ? &source->operations : &usual, &usual})
        for (const auto& operation : *written) {
            const auto [planned, is_first] = operations.try_emplace(operation.name);
            if (!is_first)
                continue;
            const auto* timeout = config::find_setting(operation.options, "timeout");
            if (timeout == nullptr)
                timeout = config::find_winner(defaults, "timeout",
                                              {.agent = structure.agent_of(id), .operation = &operation})
                              .plain;
            if (const auto limit = timeout != nullptr ? parse_duration(timeout->value) : std::nullopt;
                limit && limit->count() > 0)
                planned->second.timeout = limit;
            if (operation.name != "monitor") // a probe takes nothing else from a recurring monitor
                for (const auto& setting : operation.parameters)
                    planned->second.parameters[setting.name] = setting.value;
        }
    return operations;
}

} // namespace

PlannedResource plan_resource(const Model& model, ResourceId id, const std::string& node) {
    const auto& structure = model.structure;
    const auto& resource = structure[id];
    if (const auto clone = structure.clone_of(id); clone && structure[*clone].kind == Resource::Kind::group)
        throw InputError(resource.span,
                         fmt::format("{} runs in a bundle's container, which takes a cluster", resource.id));
    if (!structure.agent_of(id).starts_with("ocf:") && !structure.cluster.service_file)
        throw InputError(resource.span, fmt::format("{} ({}) is no OCF resource, so it cannot be run",
                                                    resource.id, structure.agent_of(id)));
    Values secret_files;
    for (const auto& secret : resource.secrets)
        secret_files.emplace(secret.name, secret.value);
    return {structure.instance_name(id), structure.agent_of(id),       parameters_of(model, id, node),
            model.semantics().meta(id),  operations_of(structure, id), std::move(secret_files)};
}

} // namespace ocfkit::lint
