#pragma once

// Choosing a node.

#include "manager/scheduler_state.hpp"

namespace ocfkit::ha::manager {

enum class Preference : std::uint8_t {
    stay,     ///< its node, unless something speaks against it
    afresh,   ///< as `stay`, as if no node had been tried
    strictly, ///< as `stay`, but its node too must suit it by its attributes
    best,
    next, ///< one that has not been tried
};

struct Choice {
    Node* node = nullptr;
    Obstacle obstacle; ///< if there is no node, what took the last one away
};

Choice select(SchedulerState& scheduler, const Service& service, Preference preference);

/// The nodes that are as good for a started service as its own, but for their load.
std::vector<Node*> alternatives(SchedulerState& scheduler, const Service& service);

/// The best of the other nodes for a started service that must leave, even if they are worse than its own.
std::vector<Node*> refuges(SchedulerState& scheduler, const Service& service);

/// The least loaded of those, if there is one.
Node* best_refuge(SchedulerState& scheduler, const Service& service);

/// For each node. `select` finds a node exactly if one has no obstacle.
ByName<std::optional<Obstacle>> list_obstacles(SchedulerState& scheduler, const Service& service);

} // namespace ocfkit::ha::manager
