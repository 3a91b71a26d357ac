#pragma once

#include <optional>
#include <string>

namespace ocfkit::runtime {

/// What is wrong with a script's `#!` line, if anything. The kernel's own errors mislead: for a missing
/// interpreter, it says that the script is missing.
std::optional<std::string> interpreter_fault(const std::string& path);

} // namespace ocfkit::runtime
