#pragma once

// What the nodes remember against a service.

#include "snapshot.hpp"

namespace ocfkit::ha::client {

std::vector<ServiceStatus::NodeFailures> failures_of(const ClusterSnapshot& snapshot,
                                                     const std::string& service);
std::vector<ServiceStatus::Ban> bans_of(const ClusterSnapshot& snapshot, const std::string& service);

/// The LRM goes on as if such a resource ran, but its monitor fails.
bool is_reported_failed(const ClusterSnapshot& snapshot, const std::string& node, const std::string& id);

/// The first resource that has failed, and that no daemon will repair.
std::optional<Problem> problem_of_unrepaired(const ClusterSnapshot& snapshot, const ServiceStatus& service);

} // namespace ocfkit::ha::client
