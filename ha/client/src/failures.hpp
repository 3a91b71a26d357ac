#pragma once

// What the nodes remember against a service.

#include "snapshot.hpp"

namespace ocfkit::ha::client {

std::vector<ServiceStatus::NodeFailures> failures_of(const ClusterSnapshot& snapshot,
                                                     const std::string& service);
std::vector<ServiceStatus::Ban> bans_of(const ClusterSnapshot& snapshot, const std::string& service);

/// The first resource that has failed, and that no daemon will repair.
std::optional<Problem> problem_of_unrepaired(const ServiceStatus& service);

} // namespace ocfkit::ha::client
