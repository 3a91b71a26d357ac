#pragma once

// What `status` says of the peers' channel, with the store and without it.

#include "snapshot.hpp"

#include <ocfkit/ha/peer_records.hpp>

namespace ocfkit::ha::client {

/// For how long the daemon of this host has missed the store. If it does not answer, the same for all that
/// do.
std::optional<Milliseconds> time_without_store(const ByName<PeerStanding>& standings,
                                               std::string_view own_node);

/// What a request that needs the store ends with meanwhile.
StoreError refusal_in_outage(Milliseconds duration, const Problem& cause);

/// Fills in what only the daemons know. The snapshot is of the newest records among their accounts, and
/// `cause` says why the store is of no use to this client.
void take_accounts(ClusterSnapshot& snapshot, const ByName<PeerAccount>& accounts, const Problem& cause);

/// Of a snapshot that the daemons have given. Nothing if the node is as it would be with a store.
std::optional<Problem> problem_without_store(const ClusterSnapshot& snapshot, const std::string& node);

/// Adds whether the services would outlive the store, and what is in the way. The daemons' own warnings are
/// in the status already.
void add_outlook(const ClusterSnapshot& snapshot, ClusterStatus& cluster);

} // namespace ocfkit::ha::client
