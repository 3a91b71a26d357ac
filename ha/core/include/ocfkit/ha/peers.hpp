#pragma once

// What the daemons tell each other past the store. docs/explanation/store-outage.md has the argument.

#include <ocfkit/ha/records.hpp>

namespace ocfkit::ha {

/// It may be lost, late, repeated or out of order, but it must not be forged or changed.
struct PeerMessage {
    /// "I find you down no sooner than `fence_timeout` after you asked."
    struct Promise {
        std::string token;   ///< of the daemon that asked
        Instant asked_at{0}; ///< as that daemon gave it

        bool operator==(const Promise&) const = default;
    };

    std::string node; ///< the sender
    std::string token;
    std::uint64_t epoch = 0;
    std::optional<Instant> asked_at; ///< it asks for a promise, at this time of its own clock
    std::optional<Promise> promise;
    bool is_vouched_for = false;   ///< all of its vouchers have just promised
    ByName<Milliseconds> silences; ///< for how long it has had no message from each node

    bool operator==(const PeerMessage&) const = default;
};

/// How this node stands with the store and its peers.
struct PeerStatus {
    std::optional<Instant> store_lost_at; ///< while its heartbeats fail: when it sent the last that did not
    bool runs_on_promises = false;
    std::vector<std::string> vouchers;
    std::vector<std::string> unheard;         ///< members whose heartbeats arrive, but not their messages
    std::vector<std::string> without_address; ///< members that keep the protocol off

    bool operator==(const PeerStatus&) const = default;
};

} // namespace ocfkit::ha
