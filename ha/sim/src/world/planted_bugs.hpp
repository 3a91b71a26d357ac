#pragma once

// Bugs are planted in what the engine is told and in what it orders, so that the engine itself holds none.

#include "world/truth.hpp"

namespace ocfkit::ha::sim {

/// Each ended session of another node reads as closed, so a master recovers its services without waiting.
std::shared_ptr<const View> with_fencing_skipped(const View& view, std::string_view observer);

/// The first resource of a service for its last, and so on. Stops that are swapped so run in start order. A
/// resource that is busy with another action is spared, since that would be a different bug.
std::shared_ptr<const DeployedResource>
at_other_end_of_stack(const Truth& truth, const Host& host,
                      const std::shared_ptr<const DeployedResource>& resource);

} // namespace ocfkit::ha::sim
