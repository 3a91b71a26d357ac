#pragma once

// Choosing a node.

#include "manager/scheduler_state.hpp"

namespace ocfkit::ha::manager {

enum class Preference : std::uint8_t {
    stay,   ///< its node, unless something speaks against it
    afresh, ///< as `stay`, as if no node had been tried
    best,
    next, ///< one that has not been tried
};

/// What took the last node away.
enum class Obstacle : std::uint8_t {
    no_node,
    rule,
    clone,
    copies_starting,
    no_copy,
    apart_partner,
    tried,
    partners
};

struct Choice {
    Node* node = nullptr;
    Obstacle obstacle = Obstacle::no_node; ///< if there is no node
    const Service* culprit = nullptr;      ///< the clone or the `apart` partner in the way
};

Choice select(SchedulerState& scheduler, const Service& service, Preference preference);

/// The nodes that are as good for a started service as its own, but for their load.
std::vector<Node*> alternatives(SchedulerState& scheduler, const Service& service);

} // namespace ocfkit::ha::manager
