#pragma once

// The kernel runs a handler without the daemon's flags or variables, so the daemon leaves them in its state
// folder.

#include "telemetry/log.hpp"

#include <ocfkit/ha/store.hpp>

namespace ocfkit::ha {

struct Contact {
    std::string node;
    Milliseconds fence_timeout{0};
    EtcdSettings etcd;
};

/// A failure is logged.
void leave_contact(const std::string& state_folder, const Contact& contact, Log& log);
/// Throws std::runtime_error.
Contact read_contact(const std::string& state_folder);

} // namespace ocfkit::ha
