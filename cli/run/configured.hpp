#pragma once

#include "run/command.hpp"

namespace ocfkit::cli {

/// Carries out a command with --config, and gives the exit status. Throws InputError.
int run_configured(const Command& command);

} // namespace ocfkit::cli
