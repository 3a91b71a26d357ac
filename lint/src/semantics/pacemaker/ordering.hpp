#pragma once

#include "placement.hpp"
#include "restarts.hpp"

#include <unordered_map>

namespace ocfkit::lint {

/// An order graph has four vertices for each resource: the beginning and the end of its start and of its
/// promotion. A path means "happens before".
struct Event {
    ResourceId id = 0;
    bool promote = false;
    bool done = false;

    [[nodiscard]] Vertex vertex() const { return (id * 4) + (promote ? 2 : 0) + (done ? 1 : 0); }
    static Event at(Vertex vertex) { return {vertex / 4, (vertex & 2U) != 0, (vertex & 1U) != 0}; }
};

/// The edges that groups and clones imply. With `through_leaves`, a leaf's own events are linked too.
GraphPlan plan_containment(const Structure& structure, Assumption assumption, bool through_leaves);
/// Adds "all of `first` are up, then `then` begin". An event that a resource cannot have orders nothing.
void plan_step(GraphPlan& plan, const Structure& structure, std::span<const ResourceId> first,
               bool first_promoted, std::span<const ResourceId> then, bool then_promoted);

/// Whose lifetime Pacemaker keeps inside whose. docs/reference/pacemaker.md lists the forms that hold.
class Ordering {
public:
    Ordering(const Structure& structure, const Placement& placement, Assumption assumption);

    /// Whether `upper` starts only after `lower` is up, stops before it stops, and restarts with it.
    [[nodiscard]] bool keeps_inside(ResourceId upper, InRole lower) const;
    /// Whether a chain of binding orders leads from `first` to `then`. For a clone that is not enough.
    [[nodiscard]] bool precedes(InRole first, ResourceId then) const;
    /// Whether `upper` runs on one node, and starts only after something that follows both it and `lower`.
    [[nodiscard]] bool awaits_a_link(ResourceId upper, InRole lower) const;
    /// A resource that `lower` starts after, and whose restart restarts it without promoting it again in the
    /// same transition. `upper`, which waits for that promotion, then runs on.
    [[nodiscard]] std::optional<ResourceId> restarts_unpromoted(ResourceId upper, InRole lower) const;
    /// A resource whose stop, by an order on the stops, demotes `lower` while `upper` runs on.
    [[nodiscard]] std::optional<ResourceId> demotes(ResourceId upper, InRole lower) const;
    /// A resource whose failure restarts `lower` and not `upper`, though `lower` precedes `upper`.
    [[nodiscard]] std::optional<ResourceId> restarts_unheard(ResourceId upper, InRole lower) const {
        return precedes(lower, upper) ? restarts_.lost_from(upper, lower.id) : std::nullopt;
    }

private:
    /// Which paths a graph has.
    enum class Paths : std::uint8_t {
        all,
        direct,  ///< none through another leaf
        anywhere ///< only those that pass a restart on wherever each resource runs
    };

    void find_demoters();
    [[nodiscard]] bool is_unpaired(ResourceId upper, ResourceId lower) const;
    [[nodiscard]] GraphPlan plan(Paths paths) const;
    [[nodiscard]] bool leads(const Graph& graph, InRole first, Vertex to) const;
    [[nodiscard]] const Adjacency& backwards() const;
    [[nodiscard]] bool has_local_chain(Event upper, InRole lower) const;
    [[nodiscard]] std::vector<Event> awaited_leaves(Event waiting, InRole lower) const;

    const Structure& structure_;
    const Placement& placement_;
    Assumption assumption_;
    std::vector<Binding> bindings_;
    Graph graph_;
    Restarts restarts_;
    bool has_clones_;
    std::unordered_multimap<ResourceId, ResourceId> demoters_; ///< by the clone that their stop demotes
    // Built when first needed:
    mutable std::optional<Graph> direct_;
    mutable std::optional<Graph> anywhere_;
    mutable std::optional<Adjacency> backwards_;
    mutable std::unordered_map<std::uint64_t, bool> local_chains_;
};

} // namespace ocfkit::lint
