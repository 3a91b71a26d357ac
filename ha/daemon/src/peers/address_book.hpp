#pragma once

#include "telemetry/log.hpp"

#include <ocfkit/ha/peer_socket.hpp>

#include <set>

namespace ocfkit::ha {

/// What the peers' addresses stand for. A name keeps its last addresses while the name server is away.
class AddressBook {
public:
    explicit AddressBook(Log& log) : log_(log) {}

    /// It does not wait. For any thread.
    [[nodiscard]] std::vector<UdpAddress> find(const std::string& address);
    /// Resolves the names among these, and forgets all others. False if one failed. For one thread.
    bool refresh(const ByName<std::string>& addresses_by_node);

private:
    Log& log_;
    std::set<std::string> failing_;
    std::mutex mutex_;
    ByName<std::vector<UdpAddress>> resolved_;
};

} // namespace ocfkit::ha
