#pragma once

#include <ocfkit/ha/engine.hpp>

namespace ocfkit::ha {

/// Reads the agent's metadata, and runs it to its end unless it is unsafe.
FenceAgentDone run_fence_agent(const RunFenceAgent& effect);

} // namespace ocfkit::ha
