#pragma once

#include <ocfkit/ha/peer_records.hpp>

namespace ocfkit::ha {

// These ask the daemons over their channel. One that does not answer in time is left out.

/// It waits `patience` at most.
ByName<PeerStanding> ask_for_standings(const PeerDirectory& directory, Milliseconds patience);
/// It gives up on a daemon from which nothing new has come for `patience`.
ByName<PeerAccount> ask_for_accounts(const PeerDirectory& directory, Milliseconds patience);

} // namespace ocfkit::ha
