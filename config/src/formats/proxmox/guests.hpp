#pragma once

// The files of virtual machines and containers: nodes/NODE/qemu-server/NUMBER.conf and
// nodes/NODE/lxc/NUMBER.conf.

#include "storage.hpp"

namespace ocfkit::config::proxmox {

bool is_guest_file(const Source& source);

std::string_view guest_number(const Source& source);

/// Empty if the path does not tell.
std::string_view node_of_guest(const Source& source);

/// Reads its present state, and not its snapshots or pending changes.
Guest read_guest(const Source& source, std::string id, const Storage& storage, Draft& draft);

} // namespace ocfkit::config::proxmox
