// A placement filter is a function that gives one node's obstacle, and an entry in `filters` below.

#include "manager/filters.hpp"

#include "manager/requirements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace ocfkit::ha {
namespace manager {
namespace {

/// A node that takes nothing new, as while its daemon restarts, still keeps the group that it has.
std::optional<Obstacle> filter_availability(const Search& search, const Node& node) {
    if (node.index && search.count(node).votes > 0 && node.is_configured && node.state == NodeState::online)
        return std::nullopt;
    return search.scheduler.why_unavailable(node);
}

std::optional<Obstacle> filter_strict_rule(const Search& search, const Node& node) {
    if (search.service.priority_on(node))
        return std::nullopt;
    return Obstacle{Obstacle::Cause::strict_rule, search.service.node_rule->id};
}

std::optional<Obstacle> filter_bans(const Search& search, const Node& node) {
    for (const auto* member : search.requirements.members)
        if (const auto* resource = banned_on(search.scheduler, *member, node))
            return Obstacle{Obstacle::Cause::banned, resource->id};
    return std::nullopt;
}

/// Attributes such as `pingd` change on all nodes at about the same time, but not at once. So they drive a
/// service from its node only through a strict search, which is made when they have had time to settle.
bool is_exempt(const Search& search, const Node& node) {
    return search.count(node).votes > 0 && (!search.is_strict || node.report == nullptr);
}

std::optional<Obstacle> filter_required_attributes(const Search& search, const Node& node) {
    for (const auto* member : search.requirements.members)
        for (const auto& test : member->definition->required)
            if (!node.meets(test) && !is_exempt(search, node))
                return Obstacle{Obstacle::Cause::lacks_attribute, test.text()};
    return std::nullopt;
}

std::optional<Obstacle> filter_needed_clones(const Search& search, const Node& node) {
    if (const auto* clone = search.clones(node).missing)
        return Obstacle{Obstacle::Cause::clone_missing, clone->name};
    return std::nullopt;
}

std::optional<Obstacle> filter_stale_copies(const Search& search, const Node& node) {
    return search.clones(node).stale;
}

/// Before the first promotion, every node waits for all copies: one that is still starting may have the best
/// data.
std::optional<Obstacle> filter_starting_copies(const Search& search, const Node& /*node*/) {
    const auto* promotable = search.requirements.promotable;
    const auto is_starting = [&](const Node* other) { return search.clones(*other).is_starting; };
    if (promotable != nullptr &&
        (promotable->record == nullptr || promotable->is_in(ServiceState::stopped)) &&
        std::ranges::any_of(search.candidates, is_starting))
        return Obstacle{Obstacle::Cause::copies_starting, promotable->name};
    return std::nullopt;
}

/// A copy that is being restarted has no score yet, and keeps the promoted role if it has it.
std::optional<Obstacle> filter_promotion_score(const Search& search, const Node& node) {
    const auto& clones = search.clones(node);
    if (search.requirements.promotable == nullptr ||
        (clones.is_starting ? search.count(node).promoted > 0 : clones.score > 0))
        return std::nullopt;
    return Obstacle{clones.is_starting ? Obstacle::Cause::copy_not_running
                                       : Obstacle::Cause::no_promotion_score,
                    search.requirements.promotable->name};
}

/// A node starts nothing beside an `apart` partner that is ignored, is yet to be adopted, is given up or
/// cannot be stopped, whatever the records say.
bool is_immovable_on(const Service& partner, const Node& node) {
    const auto& report = node.report_on(partner.name);
    return report.is_active && (partner.requested == Requested::ignored || partner.record == nullptr ||
                                (partner.is_in(ServiceState::error) && partner.node == &node) ||
                                report.copy_failed || report.has_failed_stop());
}

/// An ignored member of the group is active there, and may lie on the others.
bool is_anchored(const Service& service, const Node& node) {
    return service.group != nullptr &&
           std::ranges::any_of(service.group->members, [&](const Service* member) {
               return member->requested == Requested::ignored && !member->is_promotable() &&
                      node.report_on(member->name).is_active;
           });
}

/// Of two `apart` partners that have met on a node, one must leave and the other must stay. The one that does
/// not run leaves, or else the one that is stepped first: from then on it counts on its target. One
/// that is anchored stays, since its move might never end. For the same reason a stalled move reserves no
/// node.
bool keeps_out(const Search& search, const Service& partner, const Node& node) {
    const auto& theirs = partner.allocation;
    const auto* target = partner.is_stalled() ? nullptr : theirs.target;
    if (search.count(node).votes == 0)
        return theirs.node == &node || target == &node;
    return (target != nullptr ? target : theirs.node) == &node &&
           !partner.is_in(ServiceState::request_stop) && (theirs.runs || search.count(node).running == 0) &&
           !is_anchored(search.service, node);
}

std::optional<Obstacle> filter_anti_affinity(const Search& search, const Node& node) {
    const auto& fewer = search.requirements.apart_partners;
    const auto partners = std::views::reverse(fewer ? *fewer : search.service.apart_partners());
    for (const auto* partner : partners)
        if (is_immovable_on(*partner, node))
            return Obstacle{Obstacle::Cause::apart_partner, partner->name};
    for (const auto* partner : partners)
        if (keeps_out(search, *partner, node))
            return Obstacle{partner->node == &node ? Obstacle::Cause::apart_partner
                                                   : Obstacle::Cause::apart_partner_coming,
                            partner->name};
    return std::nullopt;
}

/// When the group has failed on every node that is left, it may try them again.
std::optional<Obstacle> filter_failed_nodes(const Search& search, const Node& node) {
    const auto has_failed = [&](const Node* other) { return search.count(*other).tried > 0; };
    if (!has_failed(&node) || std::ranges::all_of(search.candidates, has_failed))
        return std::nullopt;
    return Obstacle{Obstacle::Cause::failed_there};
}

std::optional<Obstacle> filter_frequent_failures(const Search& search, const Node& node) {
    const auto& members = search.requirements.members;
    const auto leaver = [&](const Node* from) {
        return std::ranges::find_if(
            members, [&](const Service* member) { return from->failures_of(member->name).should_leave; });
    };
    const auto is_spared = [&](const Node* other) { return leaver(other) == members.end(); };
    if (is_spared(&node) || std::ranges::none_of(search.candidates, is_spared))
        return std::nullopt;
    return Obstacle{Obstacle::Cause::fails_often, (*leaver(&node))->name};
}

std::optional<Obstacle> filter_preferred_attributes(const Search& search, const Node& node) {
    const auto missed = [&](const Node* by) {
        std::ptrdiff_t count = 0;
        for (const auto* member : search.requirements.members)
            count += std::ranges::count_if(member->definition->preferred,
                                           [&](const AttributeTest& test) { return !by->meets(test); });
        return count;
    };
    const auto own = missed(&node);
    if (own == 0 || is_exempt(search, node) ||
        std::ranges::none_of(search.candidates, [&](const Node* other) { return missed(other) < own; }))
        return std::nullopt;
    return Obstacle{Obstacle::Cause::less_preferred};
}

/// Availability comes first, since the others take only online nodes. The last three reject a node only while
/// a candidate remains.
constexpr std::array filters{
    filter_availability,        filter_strict_rule,       filter_bans,
    filter_required_attributes, filter_needed_clones,     filter_stale_copies,
    filter_starting_copies,     filter_promotion_score,   filter_anti_affinity,
    filter_failed_nodes,        filter_frequent_failures, filter_preferred_attributes,
};

} // namespace

Search::Search(SchedulerState& state, const Service& placed, std::vector<Node*> nodes)
    : scheduler(state), service(placed), requirements(requirements_of(state, placed)),
      candidates(std::move(nodes)) {
    if (service.group != nullptr) {
        group_allocation = service.group->group_allocation;
    } else {
        group_allocation.on.resize(scheduler.online.size());
        group_allocation.add(service, 1);
    }
}

void Search::apply_filters() {
    for (const auto filter : filters) {
        const auto first = rejected.size();
        for (const auto* node : candidates)
            if (auto obstacle = filter(*this, *node))
                rejected.emplace_back(node, std::move(*obstacle));
        if (rejected.size() > first)
            last_obstacle = rejected[first].second;
        for (const auto& entry : std::span(rejected).subspan(first))
            std::erase(candidates, entry.first);
    }
}

std::optional<Obstacle> obstacle_on(SchedulerState& scheduler, const Service& service, Node& node) {
    Search search(scheduler, service, {&node});
    search.apply_filters();
    return search.candidates.empty() ? std::optional(search.last_obstacle) : std::nullopt;
}

} // namespace manager

std::string describe(const Obstacle& obstacle) {
    using enum Obstacle::Cause;
    const auto& subject = obstacle.subject;
    switch (obstacle.cause) {
    case offline: return "its state is " + subject;
    case unlisted: return "the configuration does not list it";
    case maintenance: return "it is in maintenance";
    case leaving: return "its mode is " + subject;
    case node_fault: return "it cannot use the configuration: " + subject;
    case strict_rule: return fmt::format("the strict rule {} does not list it", subject);
    case clone_missing: return fmt::format("no copy of {} can run there", subject);
    case copies_starting: return fmt::format("copies of {} are still starting", subject);
    case copy_not_running: return fmt::format("no copy of {} runs there", subject);
    case no_promotion_score: return fmt::format("its copy of {} has no promotion score above 0", subject);
    case apart_partner: return subject + ", which must be apart from it, is there";
    case apart_partner_coming: return subject + ", which must be apart from it, is on its way there";
    case failed_there: return "it has failed there";
    case copy_behind: return fmt::format("its copy of {} is behind", subject);
    case copy_in_doubt: return fmt::format("its copy of {} is not known to be in sync", subject);
    case banned: return subject + " is banned there";
    case lacks_attribute: return "it does not meet " + subject;
    case less_preferred: return "another node has more of the preferred attributes";
    case fails_often: return subject + " has failed there lately";
    case group_elsewhere: break;
    }
    return fmt::format("its partners are on {}, which takes no services now", subject);
}

} // namespace ocfkit::ha
