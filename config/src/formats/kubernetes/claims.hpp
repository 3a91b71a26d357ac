#pragma once

// Which pods use each claim, and on how many nodes they can be.

#include "pods.hpp"

namespace ocfkit::config::kubernetes {

/// The most replicas that an autoscaler gives, by NAMESPACE/KIND/NAME.
using Scalings = TextMap<std::int64_t>;

void add_scaling(const Tree& autoscaler, Scalings& scalings);

Claimant claimant_in(const Tree& object, const Tree& pod, const Workload& workload);

std::vector<VolumeClaim> claims_of(std::span<const Pods> all_pods, const Storage& storage,
                                   const Scalings& scalings);

} // namespace ocfkit::config::kubernetes
