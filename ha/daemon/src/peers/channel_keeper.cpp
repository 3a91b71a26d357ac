#include "peers/channel_keeper.hpp"

#include "host/worker.hpp"

#include <ocfkit/base/source.hpp>

#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

constexpr Milliseconds time_to_store_key{2000};
constexpr Milliseconds pause_between_lookups{30'000};
constexpr Milliseconds pause_after_failed_chore{1000};

} // namespace

ChannelKeeper::ChannelKeeper(Store& store, AddressBook& book, std::string state_folder,
                             PeerDirectory directory, Log& log)
    : store_(store), book_(book), state_folder_(std::move(state_folder)), written_(std::move(directory)),
      keyless_(log), unwritable_(log) {
    start_thread("peer-keeper", [this] { work(); });
}

void ChannelKeeper::follow(Needs needs) {
    const std::lock_guard lock(mutex_);
    if (needs == needs_)
        return;
    needs_ = std::move(needs);
    changed_.notify_one();
}

void ChannelKeeper::work() {
    for (std::unique_lock lock(mutex_);;) {
        const auto needs = needs_;
        lock.unlock();
        const bool has_key = !needs.store_lacks_key || make_key();
        const bool has_names = book_.refresh(needs.addresses);
        if (!needs.key.secret.empty())
            write_directory(needs);
        lock.lock();
        changed_.wait_for(lock, has_key && has_names ? pause_between_lookups : pause_after_failed_chore,
                          [&] { return needs_ != needs; });
    }
}

// A refusal means that another daemon was first.
bool ChannelKeeper::make_key() {
    try {
        const auto receipt = store_.commit(make_peer_key(), time_to_store_key);
        if (receipt.outcome == CommitOutcome::unknown)
            throw StoreError(problem_of(receipt));
        keyless_.end("the store has a key for the peers' channel");
        return true;
    } catch (const StoreError& error) {
        keyless_.begin(fmt::format("no key for the peers' channel can be stored yet: {}", error.what()));
        return false;
    }
}

void ChannelKeeper::write_directory(const Needs& needs) {
    PeerDirectory directory{written_.node, written_.cluster, written_.endpoints, needs.key};
    for (const auto& [node, address] : needs.addresses)
        for (const auto& found : book_.find(address))
            directory.addresses[node].push_back(found.text());
    if (directory == written_)
        return;
    try {
        write_peer_directory(state_folder_, directory);
        written_ = std::move(directory);
        unwritable_.end("`ocf-ha status` on this node can find the daemons again");
    } catch (const InputError& error) {
        unwritable_.begin(fmt::format(
            "without the store, `ocf-ha status` on this node may not find the daemons: {}", error.what()));
    }
}

} // namespace ocfkit::ha
