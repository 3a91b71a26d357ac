#pragma once

// Pacemaker's words, which all of its dialects share. Each list is in the order of its enumeration.

#include <ocfkit/config/cluster.hpp>

namespace ocfkit::config {

inline constexpr std::string_view role_names = "Started Stopped Promoted Master Unpromoted Slave";
inline constexpr std::string_view action_names = "start promote demote stop";
inline constexpr std::string_view order_kind_names = "Mandatory Optional Serialize";
inline constexpr std::string_view discovery_names = "always never exclusive";
inline constexpr std::string_view comparisons = "eq ne lt lte gt gte";

/// The set of properties that beats every other.
inline constexpr std::string_view bootstrap_id = "cib-bootstrap-options";

/// The role at this place in `role_names`.
Role role_at(std::size_t place);

/// A word's place among the space-separated `words`, in any letter case.
std::optional<std::size_t> place_among(std::string_view word, std::string_view words);

/// Messages for parse issues.
std::string not_among(std::string_view what, std::string_view word, std::string_view words);
std::string not_a_score(std::string_view word);

} // namespace ocfkit::config
