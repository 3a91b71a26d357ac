#pragma once

#include <ocfkit/config/cluster.hpp>
#include <ocfkit/profiles/instance.hpp>

namespace ocfkit::lint {

/// A resource in a container has paths and ports of its own. What it needs of the host is what its bundle
/// maps in, and it is known by the bundle's addresses.
void move_into_bundle(profiles::Instance& instance, const config::Resource& bundle, std::int64_t replicas);

/// The bundle's setting that `move_into_bundle` made an item from, or null.
const config::Setting* bundle_setting(const config::Resource& bundle, const profiles::Item& item);

} // namespace ocfkit::lint
