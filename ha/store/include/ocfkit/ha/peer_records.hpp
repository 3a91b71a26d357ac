#pragma once

// What a sealed datagram holds, and what a daemon leaves for the clients on its host.

#include <ocfkit/ha/peer_seal.hpp>
#include <ocfkit/ha/peers.hpp>

namespace ocfkit::ha {

/// From one daemon to another.
struct PeerLetter {
    std::string reader;       ///< the token of the daemon that it is for, so that no later one takes it
    std::uint64_t number = 0; ///< rises with each letter of the sender
    PeerMessage message;
};

/// How a daemon stands with the store.
struct PeerStanding {
    std::optional<Milliseconds> store_lost_for; ///< since its last heartbeat, while those fail
    bool is_member = false;
    bool runs_on_promises = false;

    bool operator==(const PeerStanding&) const = default;
};

/// From a client. Without a ticket it asks for one, and else for a piece of the daemon's account.
struct PeerQuery {
    /// It is padded to this, and no reply is larger. So a replay from a forged address amplifies nothing.
    static constexpr std::size_t size = 1160;

    std::string asker; ///< the addressee of the reply
    std::uint64_t tag = 0;
    std::optional<Instant> ticket;
    std::uint64_t offset = 0;
};

struct PeerReply {
    static constexpr std::size_t piece_size = 900;

    std::uint64_t tag = 0;
    /// The daemon's time. With a piece, it is when the account was made.
    Instant time{0};
    PeerStanding standing;
    std::uint64_t total = 0; ///< the size of the account; 0 if this is only a ticket
    std::uint64_t offset = 0;
    std::string piece;
};

/// All that `status` would read from the store, as one daemon knows it.
struct PeerAccount {
    PeerStanding standing;
    Problem fault; ///< of the store; empty if its last requests were answered
    Report report; ///< as of now
    Store::Snapshot records;
};

/// How a client reaches the daemons without the store.
struct PeerDirectory {
    std::string node; ///< whose daemon wrote it
    std::string cluster;
    std::vector<std::string> endpoints;
    PeerKey key;
    ByName<std::vector<std::string>> addresses; ///< numeric, by node

    bool operator==(const PeerDirectory&) const = default;
};

using PeerContent = std::variant<std::monostate, PeerLetter, PeerQuery, PeerReply>;

std::string encode(const PeerLetter& letter);
std::string encode(const PeerQuery& query);
std::string encode(const PeerReply& reply);
/// The first, for what is damaged or of a later release.
PeerContent decode_peer_content(std::string_view bytes);

/// It leaves out the history and the key.
std::string encode(const PeerAccount& account);
std::optional<PeerAccount> decode_peer_account(std::string_view bytes);

std::string peer_directory_path(const std::string& state_folder);
/// Throws InputError.
void write_peer_directory(const std::string& state_folder, const PeerDirectory& directory);
/// Nothing unless the state folder has a sound one, which is this user's and belongs to this store.
std::optional<PeerDirectory> read_peer_directory(const StoreSettings& settings);

/// The warning of a daemon that sees a member's heartbeats, but gets none of its letters.
Problem unheard_peer(std::string_view node, std::string_view own_address, std::string_view peer);

} // namespace ocfkit::ha
