#pragma once

#include "run/command.hpp"

namespace ocfkit::cli {

struct Attended {
    Result result;
    int interrupt = 0; ///< the signal that asked us to end, if any
};

/// Runs the command's action, shows its output as it comes, and cancels it on SIGINT, SIGTERM or SIGHUP.
Attended attend(const Command& command);

} // namespace ocfkit::cli
