#pragma once

#include "host/inbox.hpp"
#include "host/worker.hpp"
#include "store/store_health.hpp"

#include <ocfkit/ha/peer_records.hpp>

namespace ocfkit::ha {

/// Answers the queries of clients. However many come, the engine's thread is asked for at most five reports
/// in a second. It lives until the process ends.
class AccountDesk {
public:
    AccountDesk(Inbox& inbox, StoreHealth& health) : inbox_(inbox), health_(health) {}

    // None of these waits.

    void observe(std::shared_ptr<const Store::Snapshot> records);
    /// For the engine's thread, after each step.
    void follow(const Engine& engine, const PeerStatus& status);
    /// Whether its ticket is too old for anything but a replay.
    [[nodiscard]] static bool has_expired(const PeerQuery& query);
    /// Nothing while the account is being made. The client asks again.
    [[nodiscard]] std::optional<PeerReply> answer(const PeerQuery& query);

private:
    struct Edition {
        Instant made_at;
        std::string bytes;
    };

    [[nodiscard]] PeerStanding standing(Instant now) const;
    void make_edition(PeerAccount account, Instant now);

    Inbox& inbox_;
    StoreHealth& health_;
    std::mutex mutex_; ///< for what follows
    std::shared_ptr<const Store::Snapshot> records_;
    std::optional<Instant> store_lost_at_;
    PeerStanding standing_;
    std::deque<Edition> editions_; ///< the oldest first
    enum class Order : std::uint8_t { none, placed, taken } order_ = Order::none;
    Worker worker_{"accounts"};
};

} // namespace ocfkit::ha
