#pragma once

// The package's units, and other programs of this host.

#include <optional>
#include <string>
#include <vector>

namespace ocfkit::ha::members {

inline constexpr const char* daemon_unit = "ocf-ha.service";
inline constexpr const char* etcd_unit = "ocf-ha-etcd.service";
inline constexpr const char* keeper_unit = "ocf-ha-keeper.service";

/// Gives its output. Throws Refused unless it succeeds.
std::string run_or_refuse(const std::vector<std::string>& command, const std::string& remedy = {});

/// The verb may have flags, as "enable --now" does. Throws Refused.
void systemctl(std::string_view verb, const std::string& unit);
bool is_active(const std::string& unit);

} // namespace ocfkit::ha::members
