#pragma once

#include <ocfkit/config/cluster.hpp>

namespace ocfkit::lint {

/// Whether a move, a ban or DRBD's fence handler made the constraint, to judge by its id.
inline bool is_left_by_a_tool(const config::Location& location) {
    const auto& id = location.id;
    return id.starts_with("cli-ban-") || id.starts_with("cli-prefer-") || id.starts_with("cli-standby-") ||
           id.starts_with("drbd-fence-by-handler-");
}

} // namespace ocfkit::lint
