#pragma once

#include <string>
#include <vector>

namespace ocfkit::ha {

/// Keeps a host that is short of memory or processor time from delaying the calling thread, which feeds the
/// watchdog. No agent inherits any of it. Returns what the host does not allow, such as "lock its memory
/// (...)".
std::vector<std::string> take_precedence();

} // namespace ocfkit::ha
