#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ocfkit {

/// The known name that `name` is almost surely a slip for: other letter case, `-` for `_`, or one wrong,
/// missing, added or swapped letter (two in a long name).
std::optional<std::string> near_miss(std::string_view name, const std::vector<std::string>& known);

/// A looser guess, for "did you mean".
std::optional<std::string> closest(std::string_view name, const std::vector<std::string>& known);

/// "; did you mean 'x'?", or nothing.
std::string did_you_mean(std::string_view name, const std::vector<std::string>& known);

} // namespace ocfkit
