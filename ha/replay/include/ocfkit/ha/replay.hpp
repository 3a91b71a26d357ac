#pragma once

// Replays a scenario of Proxmox's HA simulator.

#include <string>

namespace ocfkit::ha {

struct ReplayOptions {
    bool on_own_engine = false; ///< on the production engine, and not on a model of Proxmox's daemons
    bool as_outcome = false;    ///< the final states as JSON, and not the timeline
};

/// Throws InputError.
std::string replay_proxmox(const std::string& folder, ReplayOptions options);

} // namespace ocfkit::ha
