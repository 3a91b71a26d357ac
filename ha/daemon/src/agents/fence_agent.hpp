#pragma once

#include <ocfkit/ha/engine.hpp>

namespace ocfkit::ha {

/// The program that the name stands for.
std::string fence_agent_path(const std::string& name);

/// Runs the node's fence agent to its end.
FenceAgentDone power_off(const RunFenceAgent& effect);

} // namespace ocfkit::ha
