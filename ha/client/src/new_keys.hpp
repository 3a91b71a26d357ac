#pragma once

#include "snapshot.hpp"

#include <ocfkit/base/source.hpp>

namespace ocfkit::ha::client {

/// Refuses a configuration that the daemon of some node is too old to read.
std::optional<Refusal> check_new_keys(const ClusterSnapshot& snapshot, const Source& source);

} // namespace ocfkit::ha::client
