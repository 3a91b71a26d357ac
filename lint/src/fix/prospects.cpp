#include "prospects.hpp"

#include "semantics/pacemaker/anchors.hpp"
#include "semantics/pacemaker/mentions.hpp"
#include "semantics/pacemaker/steps.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {

constexpr std::size_t most_primaries = 256;

template <class Visit>
void for_each_role(const Structure& structure, Visit visit) {
    for (const auto id : structure.leaves()) {
        visit(InRole{id});
        if (structure.is_promotable(id))
            visit(InRole{id, true});
    }
}

Vertex beginning(InRole leaf) {
    return Event{leaf.id, leaf.promoted}.vertex();
}

/// What holds a start or a promotion back. An order that is not symmetrical does so all the same.
GraphPlan plan_starts(const Structure& structure, decltype(all_steps) steps_of) {
    auto plan = plan_containment(structure, Assumption::worst, true);
    for (std::size_t at = 0; at < structure.orders.size(); ++at)
        for (const auto& step : steps_of(structure, structure.cluster.orders[at], structure.orders[at]))
            if ((step.waits_for_all || step.first.size() == 1) &&
                std::max(step.first_action, step.then_action) <= config::Action::promote)
                plan_step(plan, structure, step.first, step.first_action == config::Action::promote,
                          step.then, step.then_action == config::Action::promote);
    return plan;
}

using Seeds = std::vector<std::pair<Vertex, Prospect>>;

/// Passes each seed's prospect on to the events that cannot happen without it.
std::vector<Prospect> spread(const GraphPlan& plan, Seeds pending) {
    const Adjacency edges(plan.vertices, plan.edges);
    std::vector<Prospect> by_event(edges.size());
    while (!pending.empty()) {
        const auto [event, prospect] = pending.back();
        pending.pop_back();
        if (by_event[event] >= prospect)
            continue;
        by_event[event] = prospect;
        for (const auto next : edges[event])
            pending.emplace_back(next, prospect);
    }
    return by_event;
}

/// When all starts at once, an optional order binds as well, and can close a loop.
Seeds in_loops(const Structure& structure) {
    const Graph cold_start(plan_starts(structure, all_steps));
    Seeds seeds;
    for_each_role(structure, [&](InRole leaf) {
        if (cold_start.members()[cold_start.component(beginning(leaf))].size() > 1)
            seeds.emplace_back(beginning(leaf), Prospect::stopped);
    });
    return seeds;
}

NodeSet nodes_in_service(const Instances& instances) {
    const auto& nodes = instances.nodes();
    auto found = NodeSet::none_of(nodes.size());
    for (std::size_t at = 0; at < nodes.size(); ++at)
        if (const auto* standby = config::find_setting(nodes[at].attributes, "standby");
            standby == nullptr || config::parse_boolean(standby->value) != true)
            found.insert(at);
    return found;
}

/// Pacemaker starts nothing on a node where its scores add up to less than zero, however little.
ColocationGraph willing_nodes(const Model& model) {
    const auto& structure = model.structure;
    const auto& placement = model.sure.placement;
    std::map<std::pair<ResourceId, std::size_t>, std::int64_t> scores;
    const auto add = [&](const config::Preference& preference, const std::vector<ResourceId>& members) {
        if (const auto node = model.instances.node_named(preference.node);
            node && preference.role == config::Role::any)
            for (const auto member : members)
                for (const auto leaf : structure.leaves(member))
                    scores[{leaf, *node}] += preference.score;
    };
    for (std::size_t at = 0; at < structure.locations.size(); ++at)
        for (const auto& preference : structure.cluster.locations[at].preferences)
            for (const auto& members : structure.locations[at])
                add(preference, members);
    std::vector<AllowedNodes> located;
    located.reserve(structure.size());
    for (ResourceId id = 0; id < structure.size(); ++id)
        located.push_back(placement.located(id));
    for (const auto& [place, score] : scores)
        if (score < 0) {
            auto shunned = NodeSet::none_of(model.instances.nodes().size());
            shunned.insert(place.second);
            located[place.first].runs = located[place.first].runs - shunned;
        }
    GraphPlan plan{structure.size() * 2};
    for_each_role(structure, [&](InRole leaf) {
        for (const auto primary : placement.primaries_of(leaf, most_primaries))
            plan.edges.push_back({vertex_of(leaf), vertex_of(primary)});
    });
    return {structure, model.instances, located, plan};
}

bool is_held_back(const Model& model, InRole leaf, const NodeSet& open_nodes) {
    const auto* target = model.structure.meta(leaf.id, "target-role").plain;
    return (target != nullptr &&
            is_one_of(lower(target->value), leaf.promoted ? "slave unpromoted" : "stopped")) ||
           model.instances.copies(leaf.id, leaf.promoted) == 0 ||
           (model.sure.placement.nodes(leaf) & open_nodes).empty();
}

/// The placement graph leaves out a name inside a clone, and the Unpromoted role. Both can still keep a
/// resource from running.
void add_odd_colocations(const Model& model, Seeds& seeds) {
    const auto& structure = model.structure;
    for (std::size_t at = 0; at < structure.colocations.size(); ++at) {
        const auto& colocation = structure.cluster.colocations[at];
        const auto& sets = structure.colocations[at];
        for (std::size_t set = 1; set < sets.size() && colocation.score >= config::infinity; ++set) {
            const auto primaries =
                sets[set].empty() ? std::span<const ResourceId>() : structure.leaves(sets[set].back());
            const bool wants_unpromoted = colocation.sets[set].role == config::Role::unpromoted &&
                                          !primaries.empty() && structure.is_promotable(primaries.back());
            for (const auto id : sets[set - 1])
                if (const auto leaves = structure.leaves(id);
                    wants_unpromoted && !leaves.empty() &&
                    model.sure.placement.follows({leaves.back()}, {primaries.back(), true}))
                    seeds.emplace_back(beginning({id}), Prospect::stopped);
                else if (structure.names_inside_clone(colocation))
                    seeds.emplace_back(beginning({id}), Prospect::needs_luck);
        }
    }
}

Seeds badly_placed(const Model& model) {
    const Anchors anchors(model);
    const auto in_service = nodes_in_service(model.instances);
    const auto willing = willing_nodes(model);
    Seeds seeds;
    // Pacemaker skips one colocation of a loop.
    for (const auto& stacking : model.stackings)
        if (!common_group(model.structure, stacking) &&
            model.sure.placement.in_one_loop(stacking.upper.id, stacking.lower.id))
            seeds.emplace_back(beginning({stacking.upper.id}), Prospect::needs_luck);
    for (const auto& sets : model.structure.tickets)
        for (const auto& set : sets)
            for (const auto id : set)
                seeds.emplace_back(beginning({id}), Prospect::needs_luck);
    add_odd_colocations(model, seeds);
    for (const auto id : anchors.exposed())
        seeds.emplace_back(beginning({id}), Prospect::needs_luck);
    for_each_role(model.structure, [&](InRole leaf) {
        if (is_held_back(model, leaf, in_service & willing.nodes(vertex_of(leaf))))
            seeds.emplace_back(beginning(leaf), Prospect::stopped);
        else if (anchors.rivals(leaf) || anchors.may_miss_a_clone(leaf) || anchors.may_be_outvoted(leaf))
            seeds.emplace_back(beginning(leaf), Prospect::needs_luck);
    });
    return seeds;
}

} // namespace

Prospects prospects_of(const Model& model) {
    const auto& structure = model.structure;
    auto plan = plan_starts(structure, mandatory_steps);
    // What waits in a loop still has a node, so it holds nothing back through a colocation.
    const auto by_order = spread(plan, in_loops(structure));
    for_each_role(structure, [&](InRole leaf) {
        for (const auto primary : model.sure.placement.primaries_of(leaf, most_primaries))
            plan.edges.push_back({beginning(primary), beginning(leaf)});
    });
    const auto by_place = spread(plan, badly_placed(model));
    Prospects prospects;
    for_each_role(structure, [&](InRole leaf) {
        if (const auto prospect = std::max(by_order[beginning(leaf)], by_place[beginning(leaf)]);
            prospect != Prospect::runs)
            prospects[(leaf.promoted ? "the promotion of " : "") + structure[leaf.id].id] = {leaf.id,
                                                                                             prospect};
    });
    return prospects;
}

} // namespace ocfkit::lint
