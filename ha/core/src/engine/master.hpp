#pragma once

// The master's side: its election, the storing of its rounds, and the fencing of other nodes.
//
// The election is one write of the master key, and any node may try it once the master seems absent. Two
// nodes may therefore both believe that they are the master. That is harmless, because a master acts only
// through the store: see `commit`.

#include "failure_detector.hpp"
#include "fence_attempts.hpp"

#include <array>

namespace ocfkit::ha {

class Master {
public:
    Master(const EngineSettings& settings, const FailureDetector& detector)
        : settings_(settings), detector_(detector) {}

    void finish(const CommitDone& done, Instant now, std::vector<Effect>& effects);
    void finish(const FenceAgentDone& done, Instant now, std::vector<Effect>& effects);
    /// The view has a configuration. One that is not willing resigns.
    void act(const View& view, bool is_willing, Instant now, std::vector<Effect>& effects);

    [[nodiscard]] bool holds_office() const { return holds_office_; }
    [[nodiscard]] bool is_busy() const { return is_committing_; }
    [[nodiscard]] Instant next_wake() const { return wake_; }

private:
    /// Entries are logged once their decisions are stored.
    struct Pending {
        std::shared_ptr<const ManagerStatus> manager_status;
        std::vector<LogEntry> log_entries;
    };

    [[nodiscard]] bool is_office_vacant(const View& view) const;
    [[nodiscard]] SchedulerInput input(const View& view) const;
    void run_fence_agents(const View& view, Instant now, std::vector<Effect>& effects);
    void add_fencing(const View& view, const Round& round, Transaction& transaction) const;
    void hold_round(const View& view, bool is_tick, Instant now, std::vector<Effect>& effects);
    void release_a_session(const View& view, std::vector<Effect>& effects);
    void commit(const View& view, Transaction transaction, std::vector<Effect>& effects);

    const EngineSettings& settings_;
    const FailureDetector& detector_;
    MasterMemory memory_;
    FenceAttempts attempts_;
    Pending pending_;
    std::array<Revision, 6> considered_{}; ///< what the last round was based on
    Revision awaited_ = 0;                 ///< its own last commit, which the view must show
    bool holds_office_ = false;
    bool is_committing_ = false;
    Milliseconds patience_{0};
    Instant next_try_ = Instant::min();
    Instant next_due_ = never;
    Instant next_tick_ = Instant::min();
    Instant wake_ = never;
};

} // namespace ocfkit::ha
