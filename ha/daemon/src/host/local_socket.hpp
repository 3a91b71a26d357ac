#pragma once

#include <ocfkit/base/descriptor.hpp>

namespace ocfkit::ha {

/// A Unix socket that never blocks, connected to a path, or to an abstract name if that begins with a NUL.
/// None on an error, with errno set.
Descriptor connect_locally(const std::string& path, int type);

/// False unless all was sent at once, with errno set.
bool send_now(const Descriptor& socket, std::string_view bytes);

} // namespace ocfkit::ha
