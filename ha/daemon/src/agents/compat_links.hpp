#pragma once

#include "telemetry/log.hpp"

#include <ocfkit/ha/node_folder.hpp>

namespace ocfkit::ha {

/// Leads the agents' calls of Pacemaker's tools to ocf-ha-compat. Agents call them by PATH, or in
/// HA_SBIN_DIR, where they also look for other programs. So `bin` holds the compatibility tools, and `sbin`
/// also links to all the rest.
class CompatLinks {
public:
    /// Makes the links and changes the environment, so no other thread may exist. Throws std::runtime_error.
    CompatLinks(const std::string& node, const std::string& state_folder, Log& log);

    [[nodiscard]] const NodeFolder& folder() const { return folder_; }
    /// Follows the programs that were installed or removed. For one thread. Throws std::runtime_error.
    void refresh();

private:
    NodeFolder folder_;
    std::string program_;
    std::string true_sbin_;
    std::optional<std::pair<std::int64_t, std::int64_t>> sbin_changed_;
};

} // namespace ocfkit::ha
