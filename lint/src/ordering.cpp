#include "ordering.hpp"

#include <algorithm>

namespace ocfkit::lint {

using config::Action;

std::vector<Step> mandatory_steps(const Structure& structure, const config::Order& order,
                                  const Members& members) {
    const auto has_quota = [&](ResourceId id) {
        return structure.clone_of(id) && structure.number(id, "clone-min") > 0;
    };
    std::vector<Step> steps;
    const auto add = [&](Step step) {
        step.waits_for_all = step.waits_for_all && std::ranges::none_of(step.first, has_quota);
        steps.push_back(step);
    };
    for (std::size_t at = 0; at < members.size(); ++at) {
        const auto& set = order.sets[at];
        const std::span<const ResourceId> own = members[at];
        if (set.sequential && set.kind.value_or(order.kind) == config::OrderKind::mandatory)
            for (std::size_t later = 1; later < own.size(); ++later)
                add({own.subspan(later - 1, 1), set.action, own.subspan(later, 1), set.action});
        if (at == 0 || order.kind != config::OrderKind::mandatory || own.empty() || members[at - 1].empty())
            continue;
        const auto& before = order.sets[at - 1];
        const std::span<const ResourceId> earlier = members[at - 1];
        const bool lone_resource = earlier.size() == 1 && !structure.clone_of(earlier[0]);
        add({before.sequential && before.require_all ? earlier.last(1) : earlier, before.action,
             set.sequential ? own.first(1) : own, set.action, before.require_all || lone_resource});
    }
    return steps;
}

GraphPlan plan_containment(const Structure& structure, Outlook outlook, bool through_leaves) {
    GraphPlan plan{structure.size() * 4};
    const auto link = [&](Event from, Event to) { plan.edges.push_back({from.vertex(), to.vertex()}); };
    for (ResourceId id = 0; id < structure.size(); ++id) {
        const auto& children = structure[id].children;
        const bool in_turn = structure[id].kind == Resource::Kind::group &&
                             holds(structure.flag(id, "ordered", true), outlook);
        for (const bool promote : {false, true}) {
            if (promote && !structure.is_promotable(id))
                break;
            if (through_leaves && children.empty())
                link({id, promote, false}, {id, promote, true});
            if (through_leaves && children.empty() && promote)
                link({id, false, true}, {id, true, false});
            for (std::size_t at = 0; at < children.size(); ++at) {
                link({id, promote, false}, {children[at], promote, false});
                link({children[at], promote, true}, {id, promote, true});
                if (in_turn && at > 0)
                    link({children[at - 1], promote, true}, {children[at], promote, false});
            }
        }
    }
    return plan;
}

void plan_step(GraphPlan& plan, const Structure& structure, std::span<const ResourceId> first,
               bool first_promoted, std::span<const ResourceId> then, bool then_promoted) {
    std::vector<Vertex> from;
    std::vector<Vertex> to;
    from.reserve(first.size());
    // Waiting for an impossible promotion is reported as such, and needs no second finding.
    for (const auto id : first)
        from.push_back(Event{id, first_promoted && structure.is_promotable(id), true}.vertex());
    for (const auto id : then)
        if (!then_promoted || structure.is_promotable(id))
            to.push_back(Event{id, then_promoted, false}.vertex());
    plan.join(from, to);
}

Ordering::Ordering(const Structure& structure, const Placement& placement, Outlook outlook)
    : structure_(structure), placement_(placement), outlook_(outlook), graph_(plan(true)) {}

/// Only a symmetrical order on start or promote makes a restart of the first restart the second.
GraphPlan Ordering::plan(bool through_leaves) const {
    auto planned = plan_containment(structure_, outlook_, through_leaves);
    for (std::size_t at = 0; at < structure_.orders.size(); ++at) {
        const auto& order = structure_.cluster.orders[at];
        if (!order.symmetrical || !holds(config::evaluate(order.lifetime, {}), outlook_))
            continue;
        for (const auto& step : mandatory_steps(structure_, order, structure_.orders[at]))
            if (step.waits_for_all && step.first_action <= Action::promote &&
                step.then_action <= Action::promote)
                plan_step(planned, structure_, step.first, step.first_action == Action::promote, step.then,
                          step.then_action == Action::promote);
    }
    return planned;
}

bool Ordering::precedes(InRole first, ResourceId then) const {
    return graph_.reaches(Event{first.id, first.promoted, true}.vertex(), Event{then}.vertex());
}

bool Ordering::keeps_inside(ResourceId upper, InRole lower) const {
    if (!precedes(lower, upper))
        return false;
    const Event begins{upper};
    const Event is_up{lower.id, lower.promoted, true};
    // In a loop nothing starts at all, which is reported as such.
    if (!placement_.is_spread({lower.id}) ||
        graph_.component(begins.vertex()) == graph_.component(is_up.vertex()))
        return true;
    if (!for_clones_) {
        auto direct = plan(false);
        for_clones_ = std::make_unique<ForClones>(Graph(direct));
        for (auto& edge : direct.edges)
            std::swap(edge.from, edge.to);
        for_clones_->backwards = Adjacency(direct.vertices, direct.edges);
    }
    return for_clones_->direct.reaches(is_up.vertex(), begins.vertex()) || has_local_chain(begins, is_up);
}

/// The leaves' events that `waiting` is ordered after directly, and that `lower` leads to.
std::vector<Event> Ordering::awaited_leaves(Event waiting, Event lower) const {
    std::vector<Event> found;
    std::vector<Vertex> pending{waiting.vertex()};
    if (waiting.promote)
        pending.push_back(Event{waiting.id}.vertex());
    std::unordered_set<Vertex> seen;
    while (!pending.empty()) {
        const auto vertex = pending.back();
        pending.pop_back();
        for (const auto earlier : for_clones_->backwards[vertex]) {
            if (!graph_.reaches(lower.vertex(), earlier) || !seen.insert(earlier).second)
                continue;
            if (const auto event = Event::at(earlier);
                event.id < structure_.size() && structure_.is_leaf(event.id))
                found.push_back(event);
            else
                pending.push_back(earlier);
        }
    }
    return found;
}

/// When one copy of a clone stops, only what shares its node has to stop. So a chain of orders from a clone
/// holds only if each resource in it is kept on the node of the one before.
bool Ordering::has_local_chain(Event upper, Event lower) const {
    struct Link {
        Event event;
        std::vector<Event> untried;
    };
    auto& known = for_clones_->local_chains;
    const auto key = [&](Event event) {
        return std::uint64_t{lower.vertex()} << 32U | Event{event.id, event.promote}.vertex();
    };
    std::vector<Link> chain{{upper, awaited_leaves(upper, lower)}};
    while (!chain.empty()) {
        auto& [waiting, untried] = chain.back();
        if (untried.empty()) {
            chain.pop_back();
            continue;
        }
        const auto awaited = untried.back();
        untried.pop_back();
        if (!placement_.keeps_with({waiting.id, waiting.promote}, {awaited.id, awaited.promote}))
            continue;
        const auto [verdict, is_new] = known.emplace(key(awaited), awaited.id == lower.id);
        if (verdict->second) {
            for (const auto& link : chain)
                known[key(link.event)] = true;
            return true;
        }
        if (is_new)
            chain.push_back({awaited, awaited_leaves({awaited.id, awaited.promote}, lower)});
    }
    return false;
}

} // namespace ocfkit::lint
