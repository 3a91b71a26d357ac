#pragma once

// The keys that each type of section has, and their values.

#include "sections.hpp"

namespace ocfkit::config::proxmox {

inline constexpr std::string_view service_types = "vm ct fa";
inline constexpr std::string_view section_types = "vm ct group node-affinity resource-affinity fa";

/// "vm:100" for a service, and else the name.
std::string id_of(const Section& section);

std::vector<std::string_view> items_of(std::string_view list);

/// NAME or NAME:PRIORITY.
std::optional<RankedNode> parse_node(std::string_view item);

/// Notes and removes the settings that Proxmox would ignore. False if it would then skip the whole section.
bool sift(Section& section, Draft& draft);

} // namespace ocfkit::config::proxmox
