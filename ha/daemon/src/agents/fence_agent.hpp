#pragma once

#include <ocfkit/ha/engine.hpp>

namespace ocfkit::ha {

/// Reads the metadata of the node's agent, and runs it to its end unless it is unsafe. If that fails, it does
/// the same with the second. The reason tells of each failure, even if the node is off in the end.
FenceAgentDone run_fence_agent(const RunFenceAgent& effect);

/// Why this host could not give the agent its secrets. Empty if it can.
std::string fence_secret_fault(const FenceAgentSettings& agent);

} // namespace ocfkit::ha
