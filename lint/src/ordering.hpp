#pragma once

#include "placement.hpp"

#include <unordered_map>

namespace ocfkit::lint {

/// One "these, then those" of an order constraint.
struct Step {
    std::span<const ResourceId> first;
    config::Action first_action;
    std::span<const ResourceId> then;
    config::Action then_action;
    bool waits_for_all = true; ///< else any one of `first`, or any copy of it, is enough
};

std::vector<Step> mandatory_steps(const Structure& structure, const config::Order& order,
                                  const Members& members);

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
GraphPlan plan_containment(const Structure& structure, Outlook outlook, bool through_leaves);
/// Adds "all of `first` are up, then `then` begin". An event that a resource cannot have orders nothing.
void plan_step(GraphPlan& plan, const Structure& structure, std::span<const ResourceId> first,
               bool first_promoted, std::span<const ResourceId> then, bool then_promoted);

/// Whose lifetime Pacemaker keeps inside whose. docs/pacemaker.md lists the forms that hold.
class Ordering {
public:
    Ordering(const Structure& structure, const Placement& placement, Outlook outlook);

    /// Whether `upper` starts only after `lower` is up, stops before it stops, and restarts with it.
    [[nodiscard]] bool keeps_inside(ResourceId upper, InRole lower) const;
    /// Whether a chain of binding orders leads from `first` to `then`. For a clone that is not enough.
    [[nodiscard]] bool precedes(InRole first, ResourceId then) const;

private:
    [[nodiscard]] GraphPlan plan(bool through_leaves) const;
    [[nodiscard]] bool has_local_chain(Event upper, Event lower) const;
    [[nodiscard]] std::vector<Event> awaited_leaves(Event waiting, Event lower) const;

    /// What only a cloned lower resource calls for.
    struct ForClones {
        Graph direct; ///< without paths through other leaves
        Adjacency backwards;
        std::unordered_map<std::uint64_t, bool> local_chains;
    };

    const Structure& structure_;
    const Placement& placement_;
    Outlook outlook_;
    Graph graph_;
    mutable std::unique_ptr<ForClones> for_clones_;
};

} // namespace ocfkit::lint
