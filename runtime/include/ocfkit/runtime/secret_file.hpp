#pragma once

#include <string>

namespace ocfkit::runtime {

inline constexpr std::size_t largest_secret = 64U << 10U;

/// The text in a file's bytes, without the byte order mark and the last line break that editors add. Throws
/// InputError, which repeats none of it.
std::string secret_in(const std::string& file, std::string bytes);

/// The same for a regular file. Another kind, such as a pipe, could keep an action waiting for ever.
std::string read_secret(const std::string& path);

} // namespace ocfkit::runtime
