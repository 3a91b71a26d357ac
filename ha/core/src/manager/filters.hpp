#pragma once

// Which nodes can take a service. Placement, moves by command and `explain` all ask here.

#include "manager/scheduler_state.hpp"

namespace ocfkit::ha::manager {

/// One search for the node of a service, and so of its whole colocation group.
struct Search {
    Search(SchedulerState& state, const Service& placed, std::vector<Node*> nodes);

    /// Runs the filters in order, each on the candidates that those before it have left.
    void apply_filters();

    // Only for a node that is online.
    [[nodiscard]] const GroupAllocation::Count& count(const Node& node) const {
        return group_allocation.on[*node.index];
    }
    [[nodiscard]] const CloneAvailability& clones(const Node& node) const {
        return requirements.clones[*node.index];
    }

    const SchedulerState& scheduler;
    const Service& service;
    Requirements requirements;
    GroupAllocation group_allocation;
    bool is_strict = false;        ///< or else the node that has the group need not suit it by its attributes
    std::vector<Node*> candidates; ///< by name
    std::vector<std::pair<const Node*, Obstacle>> rejected;
    Obstacle last_obstacle; ///< from the last filter that rejected a node, of the first that it rejected
};

/// What the filters say of one node, if there were no other.
std::optional<Obstacle> obstacle_on(SchedulerState& scheduler, const Service& service, Node& node);

} // namespace ocfkit::ha::manager
