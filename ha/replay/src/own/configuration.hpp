#pragma once

// A scenario in ocf-ha's terms: each guest is a service of one resource.

#include "world.hpp"

namespace ocfkit::ha::replay::own {

/// Proxmox drops them, and ocf-ha refuses them, so its operator would have to.
void drop_conflicting_rules(Scenario& scenario);

/// Nothing if the guests are as `before` has them.
std::shared_ptr<const Configuration> next_configuration(const World& world, const Configuration* before);

/// The manager status, with each guest that is new since `before` at rest on its owner. ocf-ha knows no
/// owners, and would place it afresh, so that the two stacks would not start from the same position.
std::shared_ptr<const ManagerStatus> with_new_guests(const World& world, const Configuration* before);

} // namespace ocfkit::ha::replay::own
