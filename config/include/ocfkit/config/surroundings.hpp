#pragma once

// What the files beside a cluster's configuration say.

#include <ocfkit/base/source.hpp>
#include <ocfkit/config/workload.hpp>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace ocfkit::config {

/// From corosync.conf.
struct Corosync {
    std::vector<std::string> nodes;
    bool is_two_node = false; ///< one of two nodes is quorate alone
    bool has_quorum_device = false;
    bool breaks_ties = false; ///< auto_tie_breaker
    Span span;
};

/// From DRBD's files, with what it takes from `common`.
struct DrbdResource {
    struct Option {
        bool is_on = false;
        Span span; ///< empty if it is not written
    };

    std::string name;
    bool has_peers = false;
    bool has_common = false; ///< the section that it takes its defaults from is among the files
    Option fencing;
    Option fence_handler;
    Option quorum;
    Option two_primaries;
    Span span;
};

/// A Proxmox guest that the HA manager recovers.
struct Guest {
    /// A disk or device that only some nodes have.
    struct Tie {
        enum class Kind : std::uint8_t { disk, image, host_path, device, storage };

        Kind kind = Kind::disk;
        std::string what;               ///< in words, such as "the USB device usb0"
        std::vector<std::string> nodes; ///< sorted; an empty name is its own node, where that is not known
        Span span;
    };

    std::string id;
    std::string node; ///< empty if its file's path does not tell
    std::vector<Tie> ties;
};

struct Surroundings {
    std::optional<Corosync> corosync;
    std::vector<DrbdResource> drbd;
    std::map<std::string, std::string> drbd_devices; ///< RESOURCE/VOLUME, for each path that means only one
    std::vector<Guest> guests;
    std::set<std::string> guest_nodes; ///< those that Proxmox's files mention, which may not be all
    std::vector<VolumeClaim> claims;
};

} // namespace ocfkit::config
