#pragma once

// What keeps strangers off the peers' channel. docs/reference/ha-daemon.md gives the form of a datagram.

#include <ocfkit/ha/store.hpp>

namespace ocfkit::ha {

inline constexpr const char* peer_key_record = "peer-key";

struct PeerKey {
    std::string cluster_id;
    std::string secret;

    bool operator==(const PeerKey&) const = default;
};

// These throw StoreError.

/// Nothing if the store has none.
std::optional<PeerKey> peer_key_in(const Store::Snapshot& snapshot);
/// Stores a new secret, unless there is one. It may wait for the kernel to gather entropy.
Store::Change make_peer_key();

/// Encrypts and authenticates datagrams. It does not notice a replay. Safe to use from any thread.
class PeerSeal {
public:
    static constexpr std::size_t overhead = 40;

    explicit PeerSeal(const PeerKey& key);

    /// Every datagram begins with these 12 bytes, which stand for the version and the key.
    [[nodiscard]] const std::string& mark() const { return mark_; }
    /// Some of the random bytes that tell a sealed datagram from every other.
    [[nodiscard]] static std::uint64_t fingerprint(std::string_view datagram);
    /// Empty if OpenSSL fails.
    [[nodiscard]] std::string seal(std::string_view addressee, std::string_view content) const;
    /// Nothing unless it was sealed under this key for this addressee.
    [[nodiscard]] std::optional<std::string> open(std::string_view addressee,
                                                  std::string_view datagram) const;

private:
    std::string mark_;
    std::string cipher_key_;
};

} // namespace ocfkit::ha
