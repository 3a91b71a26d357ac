// Each group, clone and lone primitive becomes a service.
#include "start_steps.hpp"
#include "translation.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace ocfkit::lint::importing {
namespace {

using Kind = Resource::Kind;

Requested state_of(const Structure& structure, ResourceId leaf) {
    if (structure.property("maintenance-mode", false) == Truth::yes ||
        structure.flag(leaf, "maintenance", false) == Truth::yes ||
        structure.flag(leaf, "is-managed", true) == Truth::no)
        return Requested::ignored;
    return structure.is_disabled(leaf) || structure.property("stop-all-resources", false) == Truth::yes
               ? Requested::stopped
               : Requested::started;
}

/// By leaf, whether an order from outside parts it from the member before it. Only whole services wait for
/// each other.
std::vector<bool> find_cuts(const Structure& structure) {
    std::vector<bool> cuts(structure.size() + 1);
    const auto cut = [&](std::span<const ResourceId> side, std::span<const ResourceId> other,
                         ResourceId offset) {
        for (const auto id : side) {
            const auto is_outside = [&](ResourceId partner) {
                return structure.outermost(partner) != structure.outermost(id);
            };
            structure.budget.spend(other.size() / 16, structure[id].span);
            if (structure[id].parent && std::ranges::any_of(other, is_outside))
                cuts[id + offset] = true;
        }
    };
    for (const auto& step : start_steps(structure))
        if (step.kind == StartStep::Kind::binding || step.kind == StartStep::Kind::starts_only) {
            cut(step.first, step.then, 1);
            cut(step.then, step.first, 0);
        }
    return cuts;
}

Span span_of_meta(const Structure& structure, ResourceId id, std::string_view name) {
    const auto* setting = structure.meta(id, name).ruled;
    return setting != nullptr ? setting->span : Span();
}

void choose_promotion(const Translation& work, ResourceId clone, ServiceTable& service) {
    const auto& structure = work.structure;
    const auto& instances = work.model.instances;
    const auto promoted = structure.number(clone, "promoted-max").value_or(1);
    const auto promotes = [&](const ResourceTable& resource) {
        const auto* agent = instances.agent(resource.origin);
        return structure.agent_of(resource.origin).starts_with("ocf:") &&
               (!agent->metadata || agent->metadata->offers("promote"));
    };
    if (!structure.is_promotable(clone) || promoted <= 0)
        return;
    if (std::ranges::none_of(service.resources, promotes))
        return service.lose({}, "its promotion: none of its agents has a promote action");
    if (std::ranges::count_if(service.resources, promotes) > 1)
        service.lose({}, "the order in which the members of its group are promoted");
    const auto allows_all = [&](const ResourceTable& resource) {
        return !promotes(resource) ||
               instances.variants(resource.origin).front().instance.allows_multi_primary;
    };
    const auto allowed = work.model.sure.placement.located(service.resources[0].origin).runs.size();
    service.is_multi_primary =
        promoted > 1 && std::ranges::all_of(service.resources, allows_all) &&
        (std::cmp_greater_equal(promoted, allowed) || promoted >= instances.copies(clone));
    if (!service.is_multi_primary)
        service.kind = ServiceKind::promotable;
    if (promoted > 1 && !service.is_multi_primary)
        service.hold(
            span_of_meta(structure, clone, "promoted-max"),
            fmt::format("promoted-max={}: ocf-ha promotes one copy, or all if the agent's profile allows it",
                        promoted));
    const auto* role = structure.meta(service.resources[0].origin, "target-role").plain;
    if (role != nullptr && is_one_of(lower(role->value), "slave unpromoted"))
        service.hold(role->span, shown(*role) + ": ocf-ha always promotes a copy");
}

void describe_clone(const Translation& work, ResourceId clone, ServiceTable& service) {
    const auto& structure = work.structure;
    const auto where = [&](std::string_view name) { return span_of_meta(structure, clone, name); };
    service.kind = ServiceKind::clone;
    choose_promotion(work, clone, service);
    if (structure.flag(clone, "globally-unique", false) != Truth::no)
        service.hold(where("globally-unique"),
                     "globally-unique: ocf-ha runs one copy on a node, and all are alike");
    if (structure.flag(clone, "ordered", false) != Truth::no)
        service.lose(where("ordered"), "ordered=true of a clone: its copies start at the same time");
    if (structure.number(clone, "clone-max") == 0 || structure.number(clone, "clone-node-max") == 0)
        service.state = service.state == Requested::started ? Requested::stopped : service.state;
    if (const auto group = structure.group_of(clone); group && service.resources.size() > 1)
        for (const char* name : {"ordered", "collocated"})
            if (const auto* setting = structure.meta(*group, name).plain;
                setting != nullptr && setting != structure.meta(clone, name).plain &&
                config::parse_boolean(setting->value) == false)
                service.lose(setting->span,
                             shown(*setting) + " of a cloned group: its members start in order, on one node");
}

/// rgmanager's groups go by "service NAME".
std::string_view own_name(const Translation& work, ResourceId id) {
    const std::string_view name = work.structure[id].id;
    return work.cluster.has_service_trees ? name.substr(name.find(' ') + 1) : name;
}

/// False if none of them can be run.
bool add_service(Translation& work, ResourceId namesake, std::span<const ResourceId> leaves) {
    const auto& structure = work.structure;
    ServiceTable service{{work.service_names.take(own_name(work, namesake)), structure[namesake].span}};
    service.state = state_of(structure, leaves.front());
    Names names;
    for (const auto leaf : leaves) {
        auto resource = carry_resource(work, leaf, service);
        if (!resource)
            continue;
        resource->name = names.take(structure[leaf].id);
        resource->follows_previous = !service.resources.empty();
        service.resources.push_back(std::move(*resource));
        work.service_of[leaf] = work.outline.services.size();
        if (state_of(structure, leaf) != service.state)
            service.hold(structure[leaf].span,
                         "a state for one member of a cloned group: a service has one state");
    }
    if (service.resources.empty()) {
        std::ranges::move(service.notes, std::back_inserter(work.outline.top.notes));
        return false;
    }
    if (structure[namesake].kind == Kind::clone)
        describe_clone(work, namesake, service);
    if (work.is_pacemaker) {
        for (auto& resource : service.resources) {
            carry_meta(work, resource);
            carry_operations(work, resource, service);
        }
        carry_failure_policy(work, service);
    }
    work.outline.services.push_back(std::move(service));
    return true;
}

/// Makes the last service follow the one before it, as the members of their group did.
void join_parts(Translation& work, ResourceId group, bool is_ordered, bool is_collocated) {
    const auto& resource = work.structure[group];
    const auto last = work.outline.services.size() - 1;
    const Tie tie{{last}, {last - 1}, resource.id, resource.span};
    auto& service = work.outline.services[last];
    service.remark(fmt::format("This is a further part of the group {}", resource.id));
    if (is_ordered)
        add_link(service, {.service = last - 1, .is_need = is_collocated, .span = resource.span});
    if (is_ordered && !is_collocated)
        service.lose(span_of_meta(work.structure, group, "collocated"),
                     "the order of a group that is not collocated: 'after' orders only the starts");
    if (is_collocated)
        work.together.push_back(tie);
    if (is_ordered || is_collocated)
        work.preconditions.push_back(tie);
}

void add_group(Translation& work, ResourceId group, const std::vector<bool>& cuts) {
    const auto& structure = work.structure;
    const bool is_ordered = structure.flag(group, "ordered", true) != Truth::no;
    const bool is_collocated = structure.flag(group, "collocated", true) != Truth::no;
    bool has_part = false;
    bool lacks_part = false;
    for (auto rest = structure.leaves(group); !rest.empty();) {
        const auto state = state_of(structure, rest[0]);
        std::size_t count = 1;
        while (is_ordered && is_collocated && count < rest.size() && !cuts[rest[count]] &&
               state_of(structure, rest[count]) == state)
            ++count;
        if (add_service(work, has_part ? rest[0] : group, rest.first(count))) {
            if (std::exchange(has_part, true))
                join_parts(work, group, is_ordered, is_collocated);
            if (lacks_part)
                work.outline.services.back().hold(structure[group].span, "an earlier member of its group");
        } else {
            lacks_part = true;
        }
        rest = rest.subspan(count);
    }
}

} // namespace

void carry_services(Translation& work) {
    const auto& structure = work.structure;
    const auto cuts = find_cuts(structure);
    const auto is_device = [&](ResourceId id) { return structure.is_fence_device(id); };
    for (ResourceId id = 0; id < structure.size(); ++id) {
        const auto& resource = structure[id];
        if (resource.parent || std::ranges::all_of(structure.leaves(id), is_device))
            continue;
        if (resource.kind == Kind::bundle)
            work.outline.top.lose(
                resource.span,
                fmt::format("the bundle {}: ocf-ha runs no containers of its own", resource.id));
        else if (resource.kind == Kind::group)
            add_group(work, id, cuts);
        else
            add_service(work, id, structure.leaves(id));
    }
    TextMap<const config::ServicePolicy*> policies;
    for (const auto& policy : work.cluster.particulars.policies)
        policies.emplace(policy.service, &policy);
    for (auto& service : work.outline.services)
        if (const auto found = policies.find(structure[structure.outermost(service.resources[0].origin)].id);
            found != policies.end())
            carry_policy(*found->second, service);
}

} // namespace ocfkit::lint::importing
