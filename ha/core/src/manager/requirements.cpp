#include "manager/requirements.hpp"

#include "manager/copies.hpp"
#include "score.hpp"

#include <algorithm>

namespace ocfkit::ha::manager {
namespace {

/// The clones whose copies must run beside the members, and those beneath them.
std::vector<const Service*> clones_beneath(SchedulerState& scheduler, std::vector<const Service*> open) {
    std::vector<const Service*> clones;
    std::set<const Service*> seen;
    const auto take = [&](const Service* service) {
        const bool is_new = service != nullptr && service->definition != nullptr &&
                            service->definition->kind != DeployedService::Kind::single &&
                            seen.insert(service).second;
        if (is_new)
            clones.push_back(service);
        return is_new;
    };
    std::ranges::for_each(open, take);
    for (std::size_t next = 0; next < open.size(); ++next)
        for (const auto& need : open[next]->definition->needs)
            if (const auto* needed = scheduler.find(need.service); take(needed))
                open.push_back(needed);
    return clones;
}

void weigh_promotable(const SchedulerState& scheduler, const Service& service, Requirements& requirements) {
    for (const auto* node : scheduler.online) {
        auto& clones = requirements.clones[*node->index];
        const auto score = promotion_score(scheduler, service, *node);
        const auto& report = node->report_on(service.name);
        clones.score = requirements.promotable == nullptr ? score : std::min(clones.score, score);
        clones.is_starting = clones.is_starting || !report.copy_runs || report.is_probing;
        if (!clones.stale)
            clones.stale = stale_copy(scheduler, service, *node);
    }
    if (requirements.promotable == nullptr)
        requirements.promotable = &service;
}

void weigh_multi_primary(const SchedulerState& scheduler, const Service& clone, Requirements& requirements) {
    if (clone.definition->promotes_all)
        for (const auto* node : scheduler.online)
            if (node->report != nullptr && !node->report_on(clone.name).is_probing &&
                !is_promoted_on(scheduler, *node, clone))
                requirements.clones[*node->index].missing = &clone;
}

/// A rule that it has from its colocation group binds only its promoted role.
bool forbids_copy(const Service& clone, const Node& node) {
    return !clone.priority_on(node) && std::ranges::count(clone.node_rule->services, clone.name) > 0;
}

/// A copy that is down stays down if the clone is ignored, or is in `error` on that node.
bool is_abandoned(const Service& clone, const Node& node) {
    const auto& report = node.report_on(clone.name);
    if (report.copy_runs)
        return false;
    const auto is_unknown = [](const auto& entry) { return entry.second == ResourceState::unknown; };
    if (clone.requested == Requested::ignored)
        return std::ranges::none_of(report.resources, is_unknown);
    return clone.is_in(ServiceState::error) && clone.node == &node;
}

bool lacks_copy(const Service& clone, const Node& node) {
    return forbids_copy(clone, node) || node.report_on(clone.name).copy_failed;
}

/// Such a copy may never start, so a promotion elsewhere does not wait for it. Nor may a partner join the
/// promoted role there before it has begun: if the copy starts after that partner, the move would hold it
/// back.
bool is_kept_waiting(const SchedulerState& scheduler, const Service& clone, const Node& node) {
    return node.report_on(clone.name).is_early &&
           (clone.is_in(ServiceState::started) ||
            !scheduler.round.manager_status.unblocked.contains(clone.name));
}

Requirements gather(SchedulerState& scheduler, const std::vector<const Service*>& members) {
    Requirements requirements{std::vector<CloneAvailability>(scheduler.online.size())};
    requirements.members = members;
    for (const auto* member : members) {
        for (const auto& need : member->definition->needs)
            if (need.promoted)
                weigh_multi_primary(scheduler, *scheduler.find(need.service), requirements);
        requirements.fails_back = requirements.fails_back && member->definition->failback;
        add(requirements.size, member->definition->size, 1);
        if (member->is_promotable())
            weigh_promotable(scheduler, *member, requirements);
    }
    for (const auto* clone : clones_beneath(scheduler, members))
        for (const auto* node : scheduler.online)
            if (lacks_copy(*clone, *node) || is_kept_waiting(scheduler, *clone, *node) ||
                (is_abandoned(*clone, *node) && std::ranges::count(members, clone) == 0))
                requirements.clones[*node->index].missing = clone;
    return requirements;
}

/// A member in `error` asks nothing of its partners' node, unless one of them needs it.
bool has_a_say(const Service& member) {
    const auto needs_it = [&](const Service* partner) {
        return partner->should_run() && !partner->is_in(ServiceState::error) &&
               std::ranges::count(partner->definition->needs, member.name, &DeployedService::Need::service) >
                   0;
    };
    return member.should_run() &&
           (!member.is_in(ServiceState::error) || std::ranges::any_of(member.group->members, needs_it));
}

/// Whether the service, or anything that it needs at any depth, passes the test.
template <class Test>
bool rests_on(SchedulerState& scheduler, const Service& service, Test test) {
    std::vector<const Service*> open{&service};
    std::set<const Service*> seen;
    for (std::size_t next = 0; next < open.size(); ++next) {
        if (test(*open[next]))
            return true;
        for (const auto& need : open[next]->definition->needs)
            if (const auto* needed = scheduler.find(need.service); seen.insert(needed).second)
                open.push_back(needed);
    }
    return false;
}

/// It needs a clone that is not placed with its group, and is missing where it is to run. Until it has a
/// node, that may be anywhere.
bool is_stranded(SchedulerState& scheduler, const Service& service) {
    return std::ranges::any_of(service.definition->needs, [&](const DeployedService::Need& need) {
        const auto& needed = *scheduler.find(need.service);
        return needed.definition->kind != DeployedService::Kind::single &&
               (needed.group == nullptr || needed.group != service.group ||
                needed.requested == Requested::ignored) &&
               std::ranges::any_of(scheduler.online, [&](const Node* node) {
                   return (!service.is_in(ServiceState::started) || node == service.node) &&
                          (lacks_copy(needed, *node) || is_abandoned(needed, *node) ||
                           is_kept_waiting(scheduler, needed, *node));
               });
    });
}

} // namespace

std::int64_t promotion_score(const SchedulerState& scheduler, const Service& service, const Node& node) {
    if (node.report == nullptr)
        return 0;
    std::int64_t lowest = infinite_score;
    for (const auto at : service.definition->resources)
        if (const auto& resource = scheduler.deployment.resources[at]; resource.is_promotable)
            lowest = std::min(lowest, score_in(node.report->attributes, resource));
    return lowest;
}

const DeployedResource* banned_on(const SchedulerState& scheduler, const Service& service, const Node& node) {
    if (node.report != nullptr)
        for (const auto at : service.definition->resources)
            if (const auto& resource = scheduler.deployment.resources[at];
                bans(node.report->attributes, resource))
                return &resource;
    return nullptr;
}

bool depends_on_clone(SchedulerState& scheduler, const Service& service) {
    return rests_on(scheduler, service, [](const Service& some) {
        return some.definition->kind != DeployedService::Kind::single;
    });
}

bool depends_on_error(SchedulerState& scheduler, const Service& service) {
    const auto is_given_up = [&](const DeployedService::Need& need) {
        const auto& needed = *scheduler.find(need.service);
        return needed.is_in(ServiceState::error) &&
               (need.promoted || needed.definition->kind == DeployedService::Kind::single);
    };
    return service.is_in(ServiceState::error) || rests_on(scheduler, service, [&](const Service& some) {
               return std::ranges::any_of(some.definition->needs, is_given_up);
           });
}

std::optional<Requirements> requirements_of_those_free_to_run(SchedulerState& scheduler,
                                                              const Service& service) {
    const auto is_kept_down = [&](const Service& some) {
        const auto has_no_copy = [&](const Node* node) {
            return lacks_copy(some, *node) || is_abandoned(some, *node);
        };
        return some.is_in(ServiceState::error) || is_stranded(scheduler, some) ||
               some.requested == Requested::stopped || some.requested == Requested::disabled ||
               (some.definition->kind != DeployedService::Kind::single &&
                std::ranges::all_of(scheduler.online, has_no_copy));
    };
    if (service.group == nullptr || rests_on(scheduler, service, is_kept_down))
        return std::nullopt;
    std::vector<const Service*> members;
    for (const auto* member : service.group->members)
        if (member->should_run() && !rests_on(scheduler, *member, is_kept_down))
            members.push_back(member);
    auto requirements = gather(scheduler, members);
    auto& partners = requirements.apart_partners.emplace();
    for (const auto* member : members)
        partners.insert(partners.end(), member->anti_affinity.begin(), member->anti_affinity.end());
    return requirements;
}

Requirements own_requirements(SchedulerState& scheduler, const Service& service) {
    std::vector members{&service};
    if (service.group != nullptr)
        for (const auto* member : service.group->members)
            if (member != &service && member->should_run() &&
                rests_on(scheduler, service, [&](const Service& needed) { return &needed == member; }))
                members.push_back(member);
    return gather(scheduler, members);
}

bool is_dead_end(SchedulerState& scheduler, const Service& service, const Node& node) {
    const auto has_a_use_for_it = [&](const Service* member) {
        return member->allocation.vote == &node &&
               (!member->should_run() || node.report_on(member->name).is_active ||
                (!depends_on_error(scheduler, *member) &&
                 own_requirements(scheduler, *member).clones[*node.index].missing == nullptr));
    };
    return service.group != nullptr && std::ranges::none_of(service.group->members, has_a_use_for_it);
}

Requirements requirements_of(SchedulerState& scheduler, const Service& service) {
    std::vector<const Service*> members;
    if (service.group == nullptr) {
        if (service.definition != nullptr && service.requested == Requested::started)
            members.push_back(&service);
        return gather(scheduler, members);
    }
    auto& requirements = service.group->requirements;
    if (!requirements) {
        std::ranges::copy_if(service.group->members, std::back_inserter(members),
                             [](const Service* member) { return has_a_say(*member); });
        requirements = gather(scheduler, members);
    }
    return *requirements;
}

} // namespace ocfkit::ha::manager
