#pragma once

// UDP for the peers' channel.

#include <ocfkit/base/descriptor.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <sys/socket.h>
#include <vector>

namespace ocfkit::ha {

struct UdpAddress {
    sockaddr_storage storage{};
    socklen_t size = sizeof storage;

    [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
    /// IPV4:PORT or [IPV6]:PORT.
    [[nodiscard]] std::string text() const;
};

/// Nothing unless the text is such. It never waits.
std::optional<UdpAddress> numeric_address(const std::string& text);
/// The first few addresses of HOST:PORT. It may wait for a name server. Throws std::runtime_error.
std::vector<UdpAddress> resolve_address(const std::string& text);

/// Only `receive` waits. Safe to use from any thread.
class PeerSocket {
public:
    struct Datagram {
        std::string bytes;
        UdpAddress source;
    };

    /// A client's, on any port. Throws std::runtime_error.
    PeerSocket();
    /// A daemon's. A host's name is not resolved: it stands for all of this host's addresses. Throws
    /// std::invalid_argument for what the peers could not send to, and std::system_error.
    /// At a boot, the host may get the address only later.
    explicit PeerSocket(const std::string& address, bool may_come_later = false);

    /// From now on the kernel drops what does not begin so, before it takes room in the queue.
    void admit_only(std::string_view mark) const;
    /// How many datagrams the kernel has dropped, for their beginning or for a full queue.
    [[nodiscard]] std::uint64_t dropped() const;

    void send(const UdpAddress& address, std::string_view bytes) const;
    /// Nothing if none comes in time.
    [[nodiscard]] std::optional<Datagram> receive(int milliseconds) const;

private:
    void open_for_any_address();

    Descriptor socket_;
    int family_ = AF_UNSPEC; ///< that it can send to; this for both
};

} // namespace ocfkit::ha
