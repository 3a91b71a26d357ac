#pragma once

// Replays a scenario of Proxmox's HA simulator, with our manager and LRM in place of its own.

#include <string>

namespace ocfkit::ha {

/// The timeline, or the outcome as JSON. Throws InputError.
std::string replay_proxmox(const std::string& folder, bool as_outcome);

} // namespace ocfkit::ha
