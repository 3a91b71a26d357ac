#pragma once

#include "peers/account_desk.hpp"
#include "peers/channel_keeper.hpp"
#include "peers/replay_guard.hpp"

#include <atomic>

namespace ocfkit::ha {

/// Carries the engine's messages to the other daemons and back, sealed under the store's key. Only a letter
/// that is authentic and new reaches the engine's thread. It lives until the process ends.
class PeerChannel {
public:
    struct Parts {
        const PeerSocket& socket;
        Store& store;
        const EtcdSettings& etcd;
        std::string state_folder;
        std::string node;
        std::string token;
        StoreHealth& health;
        Inbox& inbox;
        Log& log;
    };

    PeerChannel(Parts parts, const Store::Snapshot& snapshot);

    // None of these waits.

    /// For the thread that reads the store.
    void observe(const Store::Snapshot& snapshot, const View& view);
    /// For the engine's thread, after each step.
    void follow(const Engine& engine, const PeerStatus& status) { desk_.follow(engine, status); }
    void send(SendToPeer effect);
    /// By what became of them.
    [[nodiscard]] ByName<std::uint64_t> datagrams() const;

private:
    /// The latest daemon of a node, as far as is known.
    struct Reader {
        std::string token;
        std::uint64_t epoch = 0;
        Revision session = 0;
    };

    void take_key(const Store::Snapshot& snapshot);
    [[nodiscard]] std::shared_ptr<const PeerSeal> seal();
    void deliver(const SendToPeer& effect);
    [[noreturn]] void listen();
    void take(const PeerSocket::Datagram& datagram);
    bool take(PeerLetter letter);
    void note_forgery(const UdpAddress& source);

    const Parts parts_;
    AddressBook book_;
    AccountDesk desk_;
    ChannelKeeper keeper_;

    // Only the thread that reads the store uses these.
    PeerKey key_;
    Revision key_revision_ = 0;
    // Only the thread that listens uses these.
    ReplayGuard replays_;
    /// Fingerprints of recent authentic datagrams, so that a flood of copies is not even decrypted.
    std::vector<std::uint64_t> opened_ = std::vector<std::uint64_t>(16'384, 1);
    Instant next_complaint_{0};

    std::atomic<std::uint64_t> accepted_ = 0;
    std::atomic<std::uint64_t> unmarked_ = 0; ///< that came before the kernel had its filter
    std::atomic<std::uint64_t> forged_ = 0;
    std::atomic<std::uint64_t> replayed_ = 0;
    std::atomic<std::size_t> unsent_ = 0;
    std::uint64_t last_number_ = 0; ///< of the thread that sends

    std::mutex mutex_; ///< for what follows. The engine's thread never takes it
    std::shared_ptr<const PeerSeal> seal_;
    ByName<Reader> readers_;
    Worker sender_{"peer-sender"};
};

} // namespace ocfkit::ha
