#include "store/history.hpp"

#include <future>
#include <thread>

namespace ocfkit::ha {
namespace {

constexpr Milliseconds time_to_gather{300};
constexpr Milliseconds time_to_commit{2000};
constexpr Milliseconds pause_after_failure{2000};

} // namespace

History::History(Store& store, const Store::Snapshot& snapshot, std::string node, Log& log)
    : store_(store), node_(std::move(node)), log_(log) {
    try {
        earlier_ = history_in(snapshot);
        std::erase_if(earlier_, [this](const HistoryEvent& event) { return event.node != node_; });
    } catch (const StoreError& error) {
        log_.warning(std::string("this node's history begins anew: ") + error.what());
    }
    start_thread("history", [this] { follow(); });
}

void History::finish(Milliseconds limit) {
    const auto done = std::make_shared<std::promise<bool>>();
    const auto outcome = done->get_future();
    start_thread("history", [this, done] { done->set_value(save()); });
    outcome.wait_for(limit);
}

void History::follow() {
    for (;;) {
        log_.await_more_than(saved_);
        std::this_thread::sleep_for(time_to_gather);
        if (!save())
            std::this_thread::sleep_for(pause_after_failure);
    }
}

// A failure is not logged: those who need the store say so.
bool History::save() {
    const std::lock_guard lock(saving_);
    auto [events, count] = log_.recent();
    if (count == saved_)
        return true;
    const auto room = static_cast<std::ptrdiff_t>(Log::most_recent - events.size());
    earlier_.erase(earlier_.begin(), earlier_.end() - std::min(room, std::ssize(earlier_)));
    events.insert(events.begin(), earlier_.begin(), earlier_.end());
    for (auto& event : events)
        event.node = node_;
    if (store_.commit(encode_history(node_, events), time_to_commit).outcome != CommitOutcome::committed)
        return false;
    saved_ = count;
    return true;
}

} // namespace ocfkit::ha
