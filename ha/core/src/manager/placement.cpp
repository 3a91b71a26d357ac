// Choosing a node: the filters say which nodes can take a service, and the preferences here pick one.
//
// Services are stepped one at a time, and a move takes many rounds. Suppose that `a` and `b` must be
// together, `a` is on n1 and `b` on n2, and that each simply went to its partner's node:
//
//   1. `a` sees `b` on n2, and begins to move there.
//   2. `b` sees `a` on n1, where it still runs, and begins to move there.
//   3. Both arrive, find themselves apart, and start again.
//
// Two things prevent that. A search is for the whole colocation group: it reads the requirements, failures
// and votes of all members, the asking one included, so `a` and `b` get the same answer, here n1. And a
// service votes for the node that it is going to, from the moment that its state changes
// (SchedulerState::recount). So once `b` has set out, n1 has both votes, in this pass and in every later
// round, under any master.
//
// The same recount keeps `apart` partners from racing. When n3 is fenced with `c` and `d` on it, `c` is
// recovered to n1 and occupies it at once, so that the search for `d`, later in the same pass, rejects n1. A
// moving service occupies both of its nodes, since the move may fail and leave it where it was.

#include "manager/placement.hpp"

#include "manager/filters.hpp"
#include "manager/requirements.hpp"

#include <ocfkit/base/assert.hpp>

#include <algorithm>
#include <set>

namespace ocfkit::ha::manager {
namespace {

using Nodes = std::vector<Node*>;

/// The first of those that measure most. There must be a node.
template <class Measure>
Node* highest(const Nodes& nodes, Measure measure) {
    return *std::ranges::max_element(nodes, {}, [&](const Node* node) { return measure(*node); });
}

template <class Measure>
void keep_highest(Nodes& nodes, Measure measure) {
    const auto top = measure(*highest(nodes, measure));
    std::erase_if(nodes, [&](const Node* node) { return measure(*node) < top; });
}

void keep_top_priority(Nodes& nodes, const Service& service) {
    if (service.node_rule != nullptr)
        keep_highest(nodes, [&](const Node& node) { return service.priority_on(node); });
}

/// The promoted role stays while it can, and never goes to a worse copy by choice.
void keep_best_copies(Nodes& nodes, const Search& search) {
    if (search.requirements.promotable == nullptr)
        return;
    const auto score = [&](const Node& node) { return search.clones(node).score; };
    const auto* held = highest(nodes, [&](const Node& node) { return search.count(node).promoted; });
    const auto least = score(search.count(*held).promoted > 0 ? *held : *highest(nodes, score));
    std::erase_if(nodes, [&](const Node* node) { return score(*node) < least; });
}

Node* least_loaded(const SchedulerState& scheduler, const Nodes& nodes, Capacity size) {
    if (nodes.size() == 1 || scheduler.load_model == Scheduling::Load::basic)
        return highest(nodes, [](const Node& node) { return -node.occupants; });
    std::vector<Load> loads;
    for (const auto* node : scheduler.online) {
        loads.push_back({node->capacity, node->reserved});
        if (scheduler.load_model == Scheduling::Load::dynamic)
            add(loads.back().used, node->facts->load.used);
    }
    const auto scores = score_nodes(loads, size);
    return highest(nodes, [&](const Node& node) { return scores[*node.index]; });
}

bool has_apart_partner(const Node& node, const Service& service) {
    return std::ranges::any_of(service.apart_partners(), [&](const Service* partner) {
        return partner->allocation.node == &node || partner->allocation.target == &node;
    });
}

/// Nothing if its strict rule leaves it several online nodes, or none.
const Node* only_node_for(const SchedulerState& scheduler, const Service& service) {
    const auto is_allowed = [&](const Node* node) { return service.priority_on(*node).has_value(); };
    const auto& online = scheduler.online;
    const auto first = std::ranges::find_if(online, is_allowed);
    return first != online.end() && std::none_of(first + 1, online.end(), is_allowed) ? *first : nullptr;
}

/// An `apart` partner that comes later would be held for as long as this service stayed.
void spare_partners_nodes(Nodes& nodes, const Search& search) {
    std::set<const Node*> needed;
    for (const auto* partner : search.service.apart_partners())
        if (partner->node_rule != nullptr && partner->should_run())
            needed.insert(only_node_for(search.scheduler, *partner));
    keep_highest(nodes, [&](const Node& node) { return !needed.contains(&node); });
}

Node* highest_vote(const Search& search, const Nodes& nodes) {
    return highest(nodes, [&](const Node& node) {
        const auto& count = search.count(node);
        return std::tuple(count.promoted, count.running, count.votes);
    });
}

/// The preferences, the strongest first. There must be a candidate.
Node* pick(const Search& search, Preference preference) {
    const auto& service = search.service;
    auto nodes = search.candidates;
    keep_best_copies(nodes, search);
    // Failback to a node that has failed already would never come to rest.
    if (search.requirements.fails_back && search.count(*nodes.front()).tried == 0)
        keep_top_priority(nodes, service);
    keep_highest(nodes, [&](const Node& node) { return search.count(node).returning > 0; });
    if (auto* voted = highest_vote(search, nodes); search.count(*voted).votes > 0)
        return voted;
    if (preference != Preference::best && std::ranges::count(nodes, service.node) > 0)
        return service.node;
    keep_top_priority(nodes, service);
    spare_partners_nodes(nodes, search);
    return least_loaded(search.scheduler, nodes, search.requirements.size);
}

Choice choose(const Search& search, Preference preference) {
    if (search.candidates.empty())
        return {nullptr, search.last_obstacle};
    if (preference == Preference::next && search.count(*search.candidates.front()).tried > 0)
        return {nullptr, {Obstacle::Cause::failed_there}};
    auto* node = pick(search, preference);
    OCFKIT_ASSERT(node->state == NodeState::online, "only an online node is chosen");
    if (!search.scheduler.accepts(*node) && node != search.service.allocation.vote)
        return {nullptr, {Obstacle::Cause::group_elsewhere, node->name}};
    return {node};
}

/// Whether the obstacle leaves a service with these requirements no hope of a node that has all clones.
bool rules_out_the_rest(Obstacle::Cause cause, const Requirements& own) {
    using enum Obstacle::Cause;
    return cause == clone_missing || cause == apart_partner ||
           (own.promotable != nullptr && (cause == copy_behind || cause == no_promotion_score));
}

/// A partner's copy is worth waiting for, unless that partner is in `error`.
bool waits_in_vain(const Search& search) {
    const auto* promotable = search.requirements.promotable;
    return promotable != nullptr && promotable->is_in(ServiceState::error) &&
           search.last_obstacle.subject == promotable->name;
}

Search filter_nodes(SchedulerState& scheduler, const Service& service, Preference preference) {
    const auto new_search = [&] {
        Search search(scheduler, service, scheduler.online);
        search.is_strict = preference == Preference::strictly;
        if (preference == Preference::afresh)
            for (auto& count : search.group_allocation.on)
                count.tried = 0;
        return search;
    };
    auto search = new_search();
    search.apply_filters();
    if (!search.candidates.empty())
        return search;
    // Partners that cannot run do not hold the others back.
    if (auto requirements = requirements_of_those_free_to_run(scheduler, service)) {
        auto without_them = new_search();
        without_them.requirements = std::move(*requirements);
        without_them.apply_filters();
        if (!without_them.candidates.empty())
            return without_them;
    }
    const auto lacks_clone = [](const auto& rejected) {
        return rejected.second.cause == Obstacle::Cause::clone_missing;
    };
    if (!waits_in_vain(search) && std::ranges::none_of(search.rejected, lacks_clone))
        return search;
    auto own = own_requirements(scheduler, service);
    if (!waits_in_vain(search) && !rules_out_the_rest(search.last_obstacle.cause, own))
        return search;
    // No node that could take it has the clones that its partners need, so it runs without those partners.
    auto alone = new_search();
    alone.requirements.clones = std::move(own.clones);
    alone.requirements.promotable = own.promotable;
    std::erase_if(alone.requirements.members, [&](const Service* member) {
        return std::ranges::count(own.members, member) == 0 && depends_on_error(scheduler, *member);
    });
    alone.apply_filters();
    if (!depends_on_clone(scheduler, service))
        return alone;
    // Members that need different clones have different candidates. The first to get a node binds the rest,
    // for as long as it can run there.
    if (const auto* voted = highest_vote(alone, scheduler.online);
        alone.count(*voted).votes > 0 && !is_dead_end(scheduler, service, *voted))
        std::erase_if(alone.candidates, [&](const Node* node) { return node != voted; });
    return alone.candidates.empty() ? search : alone;
}

/// A service that is kept down only needs a node that keeps it so.
Choice select_for_stopped(const SchedulerState& scheduler, const Service& service) {
    auto nodes = scheduler.online;
    std::erase_if(nodes, [&](const Node* node) { return !scheduler.accepts(*node); });
    if (nodes.empty())
        return {};
    std::erase_if(nodes, [&](const Node* node) { return !service.priority_on(*node); });
    if (nodes.empty())
        return {nullptr, {Obstacle::Cause::strict_rule, service.node_rule->id}};
    keep_highest(nodes, [&](const Node& node) { return !has_apart_partner(node, service); });
    if (service.group != nullptr)
        keep_highest(nodes,
                     [&](const Node& node) { return service.group->group_allocation.on[*node.index].votes; });
    keep_top_priority(nodes, service);
    if (service.earlier_record != nullptr)
        keep_highest(nodes, [&](const Node& node) { return node.name == service.earlier_record->node; });
    return {least_loaded(scheduler, nodes, service.definition->size)};
}

/// Whether no preference can draw it away, so that only its own node need be filtered. That holds for most
/// services, and a round in which nothing changes asks about each.
bool is_settled(const Service& service) {
    return service.is_in(ServiceState::started) && service.node_rule == nullptr && service.group == nullptr &&
           !service.is_promotable() && service.record->failed_nodes.empty() &&
           service.record->maintenance_node.empty() && !service.record->pending &&
           !service.node->failures_of(service.name).should_leave;
}

Nodes best_other_nodes(SchedulerState& scheduler, const Service& service, const Node* unranked) {
    Search search(scheduler, service, scheduler.online);
    std::erase_if(search.candidates,
                  [&](const Node* node) { return node == unranked || !scheduler.accepts(*node); });
    search.apply_filters();
    auto nodes = search.candidates;
    if (nodes.empty())
        return nodes;
    keep_best_copies(nodes, search);
    keep_top_priority(nodes, service);
    std::erase_if(
        nodes, [&](const Node* node) { return node == service.node || has_apart_partner(*node, service); });
    return nodes;
}

} // namespace

Choice select(SchedulerState& scheduler, const Service& service, Preference preference) {
    if (!service.should_run())
        return select_for_stopped(scheduler, service);
    if (preference == Preference::stay && is_settled(service) &&
        !obstacle_on(scheduler, service, *service.node))
        return {service.node};
    return choose(filter_nodes(scheduler, service, preference), preference);
}

std::vector<Node*> alternatives(SchedulerState& scheduler, const Service& service) {
    return best_other_nodes(scheduler, service, nullptr);
}

std::vector<Node*> refuges(SchedulerState& scheduler, const Service& service) {
    return best_other_nodes(scheduler, service, service.node);
}

Node* best_refuge(SchedulerState& scheduler, const Service& service) {
    const auto nodes = refuges(scheduler, service);
    return nodes.empty() ? nullptr : least_loaded(scheduler, nodes, service.definition->size);
}

ByName<std::optional<Obstacle>> list_obstacles(SchedulerState& scheduler, const Service& service) {
    const auto search = filter_nodes(scheduler, service, Preference::stay);
    const auto choice = choose(search, Preference::stay);
    ByName<std::optional<Obstacle>> obstacles;
    for (const auto& [name, node] : scheduler.nodes)
        obstacles[name] = scheduler.why_unavailable(node);
    for (const auto& [node, obstacle] : search.rejected)
        obstacles[node->name] = obstacle;
    // A candidate that takes nothing new has passed the filters only to keep what it has.
    for (const auto* node : search.candidates)
        if (choice.node == nullptr)
            obstacles[node->name] = choice.obstacle;
        else if (node == choice.node)
            obstacles[node->name].reset();
    return obstacles;
}

} // namespace ocfkit::ha::manager
