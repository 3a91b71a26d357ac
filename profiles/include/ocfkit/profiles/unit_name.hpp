#pragma once

// What follows from the name of a systemd unit alone, and so is the same on every host.

#include <string>
#include <string_view>

namespace ocfkit::profiles {

inline constexpr std::string_view unit_kind =
    "systemd-unit"; ///< of a unit's identity, and of what it provides

/// Undoes systemd-escape: "a-b\x2dc" is "a/b-c".
std::string unescape_unit_name(std::string_view text);

/// Empty unless it is a mount unit.
std::string mount_point_of(std::string_view unit);

/// OCF metadata, with a profile, for a name that schema::AgentName has passed.
std::string unit_metadata(const std::string& unit);

} // namespace ocfkit::profiles
