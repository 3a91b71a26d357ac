#pragma once

// What this host's files say of a systemd unit. They may differ from node to node, so nothing that a cluster
// must agree on may follow from them.

#include <ocfkit/profiles/instance.hpp>

namespace ocfkit::profiles {

struct UnitFile {
    /// A way in which systemd would start the unit by itself.
    struct Hazard {
        std::string fact;
        std::string remedy;
    };

    std::string name; ///< its own, if it was asked for by an alias
    std::vector<Need> needs;
    std::vector<Hazard> hazards;
};

/// Reads the unit's file and drop-ins from systemd's search path, which $SYSTEMD_UNIT_PATH replaces. Nothing
/// if there is no such file, or if it is masked.
std::optional<UnitFile> read_unit_file(const std::string& unit);

} // namespace ocfkit::profiles
