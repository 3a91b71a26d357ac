#pragma once

// Each calls a library, prints what that returns, and gives the exit status.

#include "ha/arguments.hpp"

namespace ocfkit::cli {

/// status, explain and events.
int query(const Arguments& arguments);
int apply(const Arguments& arguments);
/// All that is a command to the master.
int send_command(const Arguments& arguments);
int simulate(const Arguments& arguments);

} // namespace ocfkit::cli
