#pragma once

#include "world/world.hpp"

namespace ocfkit::ha::sim {

/// What is not yet as it should be in a world whose only faults are nodes that are off. What is
/// let pass is added to `excuses`.
std::optional<Failure> find_shortfall(const World& world, Excuses& excuses);

/// Where a service runs, or why it does not.
std::string describe(const World& world, const DeployedService& service);

} // namespace ocfkit::ha::sim
