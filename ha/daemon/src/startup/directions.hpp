#pragma once

#include "telemetry/log.hpp"

#include <ocfkit/ha/daemon.hpp>

namespace ocfkit::ha {

/// Leaves what `local_daemon` needs beside the contact, and removes a contact that no longer holds. A failure
/// is logged.
void leave_directions(const std::string& state_folder, const DaemonSettings& settings, Log& log);

} // namespace ocfkit::ha
