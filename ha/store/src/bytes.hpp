#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ocfkit::ha {

std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);

std::string deflated(std::string_view bytes);
/// Nothing unless the bytes are sound, and give exactly `size`.
std::optional<std::string> inflated(std::string_view bytes, std::size_t size);

} // namespace ocfkit::ha
