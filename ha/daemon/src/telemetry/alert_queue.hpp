#pragma once

#include "log.hpp"
#include "metrics.hpp"

namespace ocfkit::ha {

/// Runs the program of one alert for each event, one at a time and in order. Safe to use from any thread. It
/// lives until the process ends.
class AlertQueue {
public:
    using Variables = std::map<std::string, std::string>;

    AlertQueue(Metrics& metrics, Log& log) : metrics_(metrics), log_(log) {}

    /// It does not wait. A full queue drops its oldest event.
    void add(const AlertSettings& alert, Variables variables);
    /// Waits until all have run, or the time has come. It warns of those that are left.
    void drain(std::chrono::steady_clock::time_point deadline);
    /// Why its last run has failed, or else empty.
    [[nodiscard]] std::string fault();

private:
    struct Delivery {
        AlertSettings alert;
        Variables variables;
    };

    void work();
    void note_outcome(const std::string& name, std::string fault);

    Metrics& metrics_;
    Log& log_;
    std::mutex mutex_;
    std::condition_variable idle_;
    std::deque<Delivery> waiting_;
    bool has_thread_ = false;
    std::size_t dropped_ = 0;  ///< since it was last empty
    std::size_t failures_ = 0; ///< in a row
    std::string last_fault_;
};

} // namespace ocfkit::ha
