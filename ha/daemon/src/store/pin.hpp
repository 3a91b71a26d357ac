#pragma once

// What a node remembers of its cluster, and whether a store is still that cluster's.

#include "telemetry/log.hpp"

#include <ocfkit/ha/cluster_identity.hpp>
#include <ocfkit/ha/state_file.hpp>

namespace ocfkit::ha {

struct Pin {
    std::string id;
    std::uint64_t generation = 0;
    std::string etcd_id;
    std::string node;
    /// A revision that this node's heartbeat has reached. No other node writes that key, so after a restore
    /// it stays behind, however far etcd's own revision is bumped or catches up.
    Revision heartbeat = 0;

    bool operator==(const Pin&) const = default;
};

/// A damaged file counts as none, with a warning.
std::optional<Pin> read_pin(const StateFile& file, Log& log);
/// Throws InputError.
void write_pin(const StateFile& file, const Pin& pin);

enum class Standing : std::uint8_t {
    ours,      ///< as it was left, or founded anew since
    unnamed,   ///< of a release that kept no identity
    is_new,    ///< no daemon has run on it, and this node remembers none
    emptied,   ///< no daemon has run on it, but this node remembers one
    restored,  ///< it has gone back in time
    roll_call, ///< it waits for the nodes
    foreign,   ///< another cluster's
};

/// Throws StoreError for a damaged identity.
Standing standing_of(const Store::Snapshot& snapshot, const std::optional<Pin>& pin);

/// Takes a store out of use until every node has arrived.
Store::Change begin_roll_call(const Store::Snapshot& snapshot, Standing cause);

} // namespace ocfkit::ha
