#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace ocfkit {

using Milliseconds = std::chrono::milliseconds;

/// Reads "20", "1.5s", "500ms", "2min", "1h" or ISO 8601's "PT1M30S". A bare number is seconds.
/// Nothing for other text, or for more than ten years.
std::optional<Milliseconds> parse_duration(std::string_view text);

/// "35ms", "1.5s" or "120s".
std::string format_duration(Milliseconds duration);

} // namespace ocfkit
