#pragma once

#include "host/worker.hpp"
#include "telemetry/log.hpp"

#include <atomic>

namespace ocfkit::ha {

/// Copies the latest log entries to the store, in batches. It lives until the process ends.
class History {
public:
    /// It goes on from what the snapshot holds for this node.
    History(Store& store, const Store::Snapshot& snapshot, std::string node, Log& log);

    /// Saves the last log entries, if that can be done within the limit.
    void finish(Milliseconds limit);

private:
    [[noreturn]] void follow();
    bool save();

    Store& store_;
    std::string node_;
    Log& log_;
    std::vector<HistoryEvent> earlier_;
    std::mutex saving_;
    std::atomic<std::uint64_t> saved_ = 0;
};

} // namespace ocfkit::ha
