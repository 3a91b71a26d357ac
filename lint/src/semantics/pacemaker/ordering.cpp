#include "ordering.hpp"

#include "steps.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {

/// A search for a link gives up after this many events, which can only cause a false alarm.
constexpr std::size_t most_searched = 64;

} // namespace

GraphPlan plan_containment(const Structure& structure, Assumption assumption, bool through_leaves) {
    GraphPlan plan{structure.size() * 4};
    const auto link = [&](Event from, Event to) { plan.edges.push_back({from.vertex(), to.vertex()}); };
    for (ResourceId id = 0; id < structure.size(); ++id) {
        const auto& children = structure[id].children;
        const bool in_turn = structure[id].kind == Resource::Kind::group &&
                             holds(structure.flag(id, "ordered", true), assumption);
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

Ordering::Ordering(const Structure& structure, const Placement& placement, Assumption assumption)
    : structure_(structure), placement_(placement), assumption_(assumption),
      bindings_(find_bindings(structure, assumption)), graph_(plan(Paths::all)),
      restarts_(structure, bindings_, assumption),
      has_clones_(std::ranges::any_of(structure.leaves(),
                                      [&](ResourceId id) { return structure.clone_of(id).has_value(); })) {
    if (has_clones_)
        find_demoters();
}

void Ordering::find_demoters() {
    for (std::size_t at = 0; at < structure_.orders.size(); ++at) {
        const auto& order = structure_.cluster.orders[at];
        for (const auto& step : mandatory_steps(structure_, order, structure_.orders[at]))
            if (order.symmetrical && step.first_action == config::Action::stop &&
                step.then_action == config::Action::demote)
                for (const auto clone : step.then.first(std::min(step.then.size(), most_searched)))
                    for (const auto first : step.first.first(std::min(step.first.size(), most_searched)))
                        demoters_.emplace(clone, first);
    }
}

std::optional<ResourceId> Ordering::demotes(ResourceId upper, InRole lower) const {
    const auto clone = lower.promoted ? structure_.clone_of(lower.id) : std::nullopt;
    if (!clone)
        return std::nullopt;
    for (auto [next, end] = demoters_.equal_range(*clone); next != end; ++next)
        if (const auto leaves = structure_.leaves(next->second); !leaves.empty() &&
                                                                 !std::ranges::binary_search(leaves, upper) &&
                                                                 !precedes({leaves.back()}, upper))
            return next->second;
    return std::nullopt;
}

/// Interleaved copies wait for each other node by node, and a group that is not collocated has no one node.
bool Ordering::is_unpaired(ResourceId upper, ResourceId lower) const {
    const auto clone = structure_.clone_of(upper);
    const auto group = structure_.group_of(upper);
    return clone && group && structure_.clone_of(lower).value_or(*clone) != *clone &&
           structure_.leaves(*group).size() > 1 &&
           structure_.flag(upper, "interleave", false) == Truth::yes &&
           !holds(structure_.flag(*group, "collocated", true), assumption_);
}

GraphPlan Ordering::plan(Paths paths) const {
    auto planned = plan_containment(structure_, assumption_, paths != Paths::direct);
    // No restart passes through a promotion: a repeated start does not repeat it, and a repeated promotion
    // brings no demotion for the stops to be ordered by.
    std::erase_if(planned.edges, [](const Adjacency::Edge& edge) {
        const auto from = Event::at(edge.from);
        const auto to = Event::at(edge.to);
        return from.id == to.id && to.promote;
    });
    const auto is_cloned = [this](ResourceId id) { return structure_.clone_of(id).has_value(); };
    for (const auto& binding : bindings_) {
        std::span<const ResourceId> first = binding.first;
        std::vector<ResourceId> not_cloned;
        if (paths == Paths::anywhere && !std::ranges::all_of(binding.then, is_cloned)) {
            std::ranges::remove_copy_if(first, std::back_inserter(not_cloned), is_cloned);
            first = not_cloned;
        }
        plan_step(planned, structure_, first, binding.first_promoted, binding.then, binding.then_promoted);
    }
    return planned;
}

const Adjacency& Ordering::backwards() const {
    if (!backwards_)
        backwards_ = graph_.edges().reversed();
    return *backwards_;
}

/// What waits for a promotion also waits for the start.
bool Ordering::leads(const Graph& graph, InRole first, Vertex to) const {
    return (!first.promoted && graph.reaches(Event{first.id, false, true}.vertex(), to)) ||
           (structure_.is_promotable(first.id) && graph.reaches(Event{first.id, true, true}.vertex(), to));
}

bool Ordering::precedes(InRole first, ResourceId then) const {
    return leads(graph_, first, Event{then}.vertex());
}

bool Ordering::keeps_inside(ResourceId upper, InRole lower) const {
    if (!precedes(lower, upper))
        return false;
    const Event begins{upper};
    // In a loop nothing starts at all, which is reported as such.
    if (graph_.component(begins.vertex()) == graph_.component(Event{lower.id, lower.promoted, true}.vertex()))
        return true;
    if (restarts_.lost_from(upper, lower.id) || restarts_unpromoted(upper, lower) || demotes(upper, lower) ||
        is_unpaired(upper, lower.id))
        return false;
    if (!has_clones_)
        return true;
    if (!direct_) {
        direct_.emplace(plan(Paths::direct));
        anywhere_.emplace(plan(Paths::anywhere));
    }
    return leads(*direct_, lower, begins.vertex()) ||
           (!placement_.is_spread({lower.id}) && leads(*anywhere_, lower, begins.vertex())) ||
           has_local_chain(begins, lower);
}

std::optional<ResourceId> Ordering::restarts_unpromoted(ResourceId upper, InRole lower) const {
    if (!precedes({lower.id, true}, upper) ||
        (!lower.promoted && graph_.reaches(Event{lower.id, false, true}.vertex(), Event{upper}.vertex())))
        return std::nullopt;
    const auto clone = structure_.clone_of(lower.id).value_or(lower.id);
    for (const auto& awaited : backwards()[Event{clone}.vertex()]) {
        const bool is_hub = Event::at(awaited).id >= structure_.size();
        for (const auto cause : is_hub ? backwards()[awaited] : std::span(&awaited, 1))
            if (!graph_.reaches(cause, Event{clone, true}.vertex()))
                return Event::at(cause).id;
    }
    return std::nullopt;
}

bool Ordering::awaits_a_link(ResourceId upper, InRole lower) const {
    if (placement_.is_spread({upper}))
        return false;
    std::vector<Vertex> found{Event{upper}.vertex()};
    for (std::size_t at = 0; at < found.size(); ++at)
        for (const auto earlier : backwards()[found[at]]) {
            if (found.size() == most_searched)
                return false;
            if (std::ranges::find(found, earlier) != found.end())
                continue;
            found.push_back(earlier);
            const auto event = Event::at(earlier);
            const InRole link{event.id, event.promote};
            if (event.done && event.id < structure_.size() && structure_.is_leaf(event.id) &&
                placement_.keeps_with(link, {upper}) && placement_.keeps_with(link, lower))
                return true;
        }
    return false;
}

/// The leaves' events that `waiting` is ordered after directly, and that `lower` leads to.
std::vector<Event> Ordering::awaited_leaves(Event waiting, InRole lower) const {
    std::vector<Event> found;
    std::vector<Vertex> pending{waiting.vertex()};
    std::unordered_set<Vertex> seen;
    while (!pending.empty()) {
        const auto vertex = pending.back();
        pending.pop_back();
        for (const auto earlier : backwards()[vertex]) {
            if (!leads(graph_, lower, earlier) || !seen.insert(earlier).second)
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
/// holds only if each resource in it is kept on the node of the one before. From a lower that runs once, that
/// is needed only where the chain leaves a clone for something else.
bool Ordering::has_local_chain(Event upper, InRole lower) const {
    struct Link {
        Event event;
        std::vector<Event> untried;
    };
    const bool is_spread = placement_.is_spread({lower.id});
    const auto key = [&](Event event) {
        return std::uint64_t{vertex_of(lower)} << 32U | Event{event.id, event.promote}.vertex();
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
        if ((is_spread || (structure_.clone_of(awaited.id) && !structure_.clone_of(waiting.id))) &&
            !placement_.keeps_with({waiting.id, waiting.promote}, {awaited.id, awaited.promote}))
            continue;
        const auto [result, is_new] = local_chains_.emplace(key(awaited), awaited.id == lower.id);
        if (result->second) {
            for (const auto& link : chain)
                local_chains_[key(link.event)] = true;
            return true;
        }
        if (is_new)
            chain.push_back({awaited, awaited_leaves({awaited.id, awaited.promote}, lower)});
    }
    return false;
}

} // namespace ocfkit::lint
