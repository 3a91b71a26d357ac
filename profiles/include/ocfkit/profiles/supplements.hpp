#pragma once

// Running clusters depend on the overlays and the catalogue, for their locks, their start order and the
// verdict on their stored configuration. So those stay as they are, and what is learnt of an agent goes into
// a supplement. Only the check of another cluster manager's configuration reads these.

#include <ocfkit/profiles/agent.hpp>

namespace ocfkit::profiles {

/// Adds the statements of each supplement that names the agent, unless the site or the agent itself gave the
/// profile. A supplement also stands in for metadata that is missing.
Agent supplemented(Agent agent);

} // namespace ocfkit::profiles
