#pragma once

// What the files beside a cluster's configuration say.

#include <ocfkit/base/source.hpp>

#include <optional>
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

struct Surroundings {
    std::optional<Corosync> corosync;
};

} // namespace ocfkit::config
