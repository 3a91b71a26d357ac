#pragma once

#include "random/random.hpp"

#include <map>
#include <string>
#include <vector>

namespace ocfkit::ha::sim {

using TimedLines = std::multimap<Milliseconds, std::string>;

/// Adds outages of the store, and faults of the peers' channel, around the lines that a script already has.
/// Returns the settings that turn the channel on.
std::string add_peer_faults(TimedLines& lines, const std::vector<std::string>& nodes,
                            Milliseconds fence_timeout, Random& random);

} // namespace ocfkit::ha::sim
