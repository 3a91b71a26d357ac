#pragma once

#include "draft.hpp"

namespace ocfkit::config::proxmox {

/// Whether it is one of the HA files, a guest's file, or one that says where disks and devices are.
bool is_proxmox_file(const Source& source);

/// Reads all such files of one cluster, since they refer to each other.
void read(std::span<const Source* const> sources, Draft& draft);

} // namespace ocfkit::config::proxmox
