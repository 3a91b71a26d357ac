#pragma once

#include <optional>
#include <span>

namespace ocfkit::cli {

/// Carries out `ocf-run guard`, or a call of a guarded agent, and returns the exit status. Nothing for any
/// other command line. Throws UsageError and InputError.
std::optional<int> guarded_command(std::span<char*> words);

} // namespace ocfkit::cli
