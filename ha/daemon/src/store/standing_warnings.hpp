#pragma once

#include "telemetry/log.hpp"

namespace ocfkit::ha {

/// Checks etcd at intervals, and stores what this daemon warns of, for `status`. It lives until the process
/// ends.
class StandingWarnings {
public:
    struct Parts {
        Store& store;
        std::optional<EtcdSettings> etcd;
        std::string node;
        Log& log;
    };

    /// `own` has the problems of this daemon's start, which are logged already.
    StandingWarnings(Parts parts, NodeWarnings own);

    enum class Topic : std::uint8_t { unanswered_calls, missing_files, failed_alerts, unheard_peers };

    /// Replaces the warnings on the topic, which are logged already. It does not wait.
    void show(Topic topic, std::vector<Problem> problems);

private:
    using Check = std::optional<Problem> (*)(const EtcdSettings&, Milliseconds);

    [[noreturn]] void follow();
    /// False if it could not tell, and `found` is as it was.
    bool run(Check check, std::optional<Problem>& found);
    bool publish();

    Parts parts_;
    NodeWarnings own_;
    std::optional<Problem> split_;
    std::optional<Problem> compaction_;
    std::vector<Problem> published_; ///< those of an earlier daemon do not count
    std::mutex mutex_;               ///< for what follows
    std::condition_variable changed_;
    std::map<Topic, std::vector<Problem>> shown_;
    bool has_news_ = false;
};

} // namespace ocfkit::ha
