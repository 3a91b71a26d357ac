#pragma once

#include "world/world.hpp"

namespace ocfkit::ha::sim {

/// What is not yet as it should be in a world whose only faults are nodes that are off.
std::optional<Failure> find_shortfall(const World& world);

/// Where a service runs, or why it does not.
std::string describe(const World& world, const DeployedService& service);

} // namespace ocfkit::ha::sim
