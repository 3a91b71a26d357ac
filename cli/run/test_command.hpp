#pragma once

#include <optional>
#include <span>

namespace ocfkit::cli {

/// Carries out `ocf-run test`, and gives its exit status. Nothing if the command line asks for something
/// else. Throws UsageError and InputError.
std::optional<int> test_if_asked(std::span<char*> words);

} // namespace ocfkit::cli
