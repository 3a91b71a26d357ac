#pragma once

#include <ocfkit/ha/peer_records.hpp>

namespace ocfkit::ha {

// These ask the daemons over their channel. One that does not answer in time is left out.

/// It waits `patience` at most.
ByName<PeerStanding> ask_for_standings(const PeerDirectory& directory, Milliseconds patience);
/// It waits `patience` for a daemon's first word, and a few times that for each further one.
ByName<PeerAccount> ask_for_accounts(const PeerDirectory& directory, Milliseconds patience);

} // namespace ocfkit::ha
