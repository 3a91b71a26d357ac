#pragma once

// The world's true time: what is due, and what has happened.

#include <ocfkit/ha/records.hpp>

#include <functional>

namespace ocfkit::ha::sim {

/// Ends a run.
struct Failure {
    std::string invariant;
    std::string text;
};

struct TimelineEntry {
    Milliseconds time{0};
    std::string who;
    std::string text;
};

class Agenda {
public:
    [[nodiscard]] Milliseconds now() const { return now_; }
    [[nodiscard]] Milliseconds next_due() const { return queue_.empty() ? never : queue_.front().time; }
    /// Tasks of the same time run in the order given.
    void after(Milliseconds delay, std::function<void()> task);
    void advance_to(Milliseconds time) { now_ = time; }
    void run_next();

    void record(std::string_view who, std::string text);
    [[nodiscard]] const std::vector<TimelineEntry>& timeline() const { return timeline_; }

    /// Something other than a heartbeat or a monitor has happened.
    void stir() { last_stir_ = now_; }
    [[nodiscard]] Milliseconds quiet_for() const { return now_ - last_stir_; }

private:
    struct Entry {
        Milliseconds time;
        std::uint64_t order;
        std::function<void()> task;

        bool operator>(const Entry& other) const {
            return time != other.time ? time > other.time : order > other.order;
        }
    };

    Milliseconds now_{0};
    Milliseconds last_stir_{0};
    std::uint64_t last_order_ = 0;
    std::vector<Entry> queue_; ///< a heap
    std::vector<TimelineEntry> timeline_;
};

} // namespace ocfkit::ha::sim
