#pragma once

#include <ocfkit/ha/records.hpp>

namespace ocfkit::ha {

/// Pacemaker's INFINITY.
inline constexpr std::int64_t infinite_score = 1'000'000;

/// A resource's promotion score among a node's attributes; 0 if it has none. Only one above 0 may be
/// promoted.
std::int64_t score_in(const ByName<std::string>& attributes, const DeployedResource& resource);

/// Whether an attribute bans the resource from the node.
bool bans(const ByName<std::string>& attributes, const DeployedResource& resource);

} // namespace ocfkit::ha
