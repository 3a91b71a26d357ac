#pragma once

#include "draft.hpp"

namespace ocfkit::config::proxmox {

/// Whether it is a resources.cfg, rules.cfg or groups.cfg.
bool is_ha_file(const Source& source);

/// Reads all such files of one cluster, since they refer to each other.
void read(std::span<const Source* const> sources, Draft& draft);

} // namespace ocfkit::config::proxmox
