#pragma once

// What the configuration and the nodes' reports say against fence agents.

#include "snapshot.hpp"

#include <ocfkit/ha/client/status.hpp>

namespace ocfkit::ha::client {

/// Whether each other node that is heard, and at least one, has a fault with this node's agent.
bool is_fence_agent_useless(const ClusterSnapshot& snapshot, const std::string& node);

std::vector<Problem> fence_agent_warnings(const ClusterSnapshot& snapshot);

} // namespace ocfkit::ha::client
