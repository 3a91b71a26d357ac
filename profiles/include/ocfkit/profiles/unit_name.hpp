#pragma once

// What follows from the name of a systemd unit alone, and so is the same on every host.

#include <optional>
#include <string>
#include <string_view>

namespace ocfkit::profiles {

inline constexpr std::string_view unit_kind =
    "systemd-unit"; ///< of a unit's identity, and of what it provides

/// The unit that "systemd:NAME", "service:NAME" or "lsb:NAME" stands for, with its suffix.
std::optional<std::string> unit_of(std::string_view agent);

/// An overlay's name for some units, as one pattern for all its spellings. In it, `*` stands for any text,
/// and "NAME@" for every instance of that template.
std::optional<std::string> unit_pattern(std::string_view listed);
bool names_unit(std::string_view listed, const std::string& unit);

/// Undoes systemd-escape: "a-b\x2dc" is "a/b-c".
std::string unescape_unit_name(std::string_view text);

/// Empty unless it is a mount unit.
std::string mount_point_of(std::string_view unit);

/// OCF metadata, with a profile, for a name that schema::AgentName has passed.
std::string unit_metadata(const std::string& unit);

} // namespace ocfkit::profiles
