#pragma once

// `ocf-ha fence-peer`: DRBD calls it when a primary has lost its peer, or a copy is promoted without one.
// docs/explanation/replicated-storage.md has the argument.

#include <string>

namespace ocfkit::ha {

struct FencePeerResult {
    bool is_granted = false; ///< the store surely says that the other copies are behind
    std::string text;
};

/// For the resource in DRBD_RESOURCE. An empty `state_dir` is the default. It also tells syslog, since nobody
/// reads what a helper of the kernel prints.
FencePeerResult fence_peer(const std::string& state_dir);

} // namespace ocfkit::ha
