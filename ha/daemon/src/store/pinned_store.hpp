#pragma once

#include "store/pin.hpp"

#include <atomic>
#include <mutex>

namespace ocfkit::ha {

/// An etcd that can be used only while it is the cluster's that this daemon joined, and has not gone back in
/// time. Each commit has that as a condition, since one may reach a restored store before any read does.
class PinnedStore final : public Store {
public:
    /// The snapshot's standing is `ours`. `saved` is what the file holds.
    PinnedStore(std::unique_ptr<Store> store, const Snapshot& snapshot, const std::string& node,
                StateFile file, std::optional<Pin> saved, Log& log);

    Snapshot read(const Snapshot& known, Milliseconds timeout) override;
    Receipt commit(const Change& change, Milliseconds timeout) override;
    void wait(Revision seen, Milliseconds timeout) override { store_->wait(seen, timeout); }
    void interrupt() override { store_->interrupt(); }
    void compact(Revision revision) override { store_->compact(revision); }

    /// Saves the pin as it is now, if that can be done within the limit.
    void finish(Milliseconds limit);

private:
    Standing judge(const Snapshot& known, const Snapshot& snapshot, const Pin& pin);
    [[noreturn]] void refuse(const Snapshot& snapshot, Standing standing, Milliseconds timeout);
    void save();

    const std::unique_ptr<Store> store_;
    const StateFile file_;
    Log& log_;
    const std::string heartbeat_key_;
    const Revision identity_revision_;
    std::atomic<bool> has_gone_back_ = false;

    std::mutex mutex_; ///< for what follows
    Pin pin_;
    std::optional<Pin> saved_;
    std::optional<Problem> fault_; ///< that the last read found
};

} // namespace ocfkit::ha
