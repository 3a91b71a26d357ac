#pragma once

// Replays a scenario of Proxmox's HA simulator.

#include <string>

namespace ocfkit::ha {

/// The timeline, or the outcome as JSON. Throws InputError.
std::string replay_proxmox(const std::string& folder, bool as_outcome);

} // namespace ocfkit::ha
