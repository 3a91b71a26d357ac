#pragma once

#include "peers/address_book.hpp"

#include <ocfkit/ha/peer_records.hpp>

namespace ocfkit::ha {

/// Does all that the channel needs and that can wait: it makes the key if the store has none, resolves names,
/// and keeps the directory in the state folder. It lives until the process ends.
class ChannelKeeper {
public:
    struct Needs {
        PeerKey key; ///< empty until there is one
        bool store_lacks_key = false;
        ByName<std::string> addresses; ///< by node

        bool operator==(const Needs&) const = default;
    };

    /// The directory has all but the key and the addresses.
    ChannelKeeper(Store& store, AddressBook& book, std::string state_folder, PeerDirectory directory,
                  Log& log);

    /// It does not wait.
    void follow(Needs needs);

private:
    [[noreturn]] void work();
    bool make_key();
    void write_directory(const Needs& needs);

    Store& store_;
    AddressBook& book_;
    std::string state_folder_;
    PeerDirectory written_;
    Outage keyless_;
    Outage unwritable_;
    std::mutex mutex_; ///< for what follows
    std::condition_variable changed_;
    Needs needs_;
};

} // namespace ocfkit::ha
