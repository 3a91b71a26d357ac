#pragma once

// What a daemon leaves in its state folder, so that a client on its host can do as it does.

#include <ocfkit/ha/store.hpp>

namespace ocfkit::ha {

struct LocalDaemon {
    bool runs = false;
    bool has_run = false;
    std::optional<EtcdSettings> etcd; ///< as of its last start
    std::vector<std::string> profile_folders;
};

/// It finds nothing in a folder of another user. Throws std::runtime_error for a damaged file.
LocalDaemon local_daemon(const std::string& state_folder);

/// The version of the configuration that a daemon last applied there; 0 if that is not known.
std::uint64_t last_applied_version(const std::string& state_folder);

} // namespace ocfkit::ha
