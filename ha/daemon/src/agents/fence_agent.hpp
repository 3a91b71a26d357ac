#pragma once

#include <ocfkit/ha/engine.hpp>

namespace ocfkit::ha {

/// Reads the agent's metadata, and runs it to its end unless it is unsafe.
FenceAgentDone run_fence_agent(const RunFenceAgent& effect);

/// Why this host could not give the node's agent its secrets. Empty if it can.
std::string fence_secret_fault(const NodeSettings& node);

} // namespace ocfkit::ha
