#pragma once

// What a store holds once every node has answered its roll call. All throw StoreError for a damaged record.

#include <ocfkit/ha/cluster_identity.hpp>
#include <ocfkit/ha/stored_format.hpp>

namespace ocfkit::ha {

/// The newest that the store or any node knows, and else the file of the node that came first. One that an
/// operator has applied to this store beats all.
std::optional<StoredConfiguration> founding_configuration(const Store::Snapshot& snapshot,
                                                          const RollCall& call);

/// The next change of the founding. The last one writes the identity. Any number of daemons may make them.
Store::Change next_of_founding(const Store::Snapshot& snapshot, const RollCall& call,
                               const Configuration& configuration);

} // namespace ocfkit::ha
