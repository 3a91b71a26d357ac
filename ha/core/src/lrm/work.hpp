#pragma once

#include "stacks.hpp"

#include <array>

namespace ocfkit::ha {

/// The LRM's state. A change marks the jobs that it may concern, and `advance` looks only at those.
class Lrm::Work {
public:
    using Job = lrm::Job;
    using Level = lrm::Level;
    using Step = lrm::Step;
    using Task = lrm::DesiredState::Task;
    using Unit = lrm::Unit;

    /// Slow starts do not hold up monitors, and a flood of probes does not hold up a fail-over.
    enum Pool : std::uint8_t { changes, checks };

    explicit Work(Settings given) : settings(std::move(given)) {}

    // lrm.cpp: what to look at, and when
    void mark_dirty(const Job& job) { dirty.insert(job.name); }
    void mark_dirty_around(const Job& job);
    void take_desired_states();
    void reconcile(Job& job);
    void reconcile_all();
    [[nodiscard]] bool needs_fencing() const;
    void assert_is_safe(const Unit& unit, Step step) const;
    void launch(Unit& unit, Step step, Pool pool);
    void log(LogEntry::Level level, const Job& job, std::string text, Milestone::Kind milestone = {});

    // goals.cpp: the levels that a job aims at
    void take_desired_state(Job& job, lrm::DesiredState desired);
    void set_levels(Job& job);
    [[nodiscard]] bool was_ignored(const Job& job) const;
    [[nodiscard]] bool awaits_live_move(const Job& job) const;
    [[nodiscard]] const ServiceReport* peer_report(const Job& job) const;
    [[nodiscard]] bool is_target_taken(const Job& job) const;
    [[nodiscard]] bool does_target_lack_lower(const Job& job) const;
    [[nodiscard]] bool can_receive(const Job& job) const;
    [[nodiscard]] bool may_join_primaries(const Job& job) const;
    [[nodiscard]] bool has_yielded(const Job& job) const;
    void allow_another_stop(Job& job);

    // inheritance.cpp: what an earlier daemon may have left active
    void inherit(const Report& last, const std::set<std::string>& clones);
    void drop_inheritance();

    // steps.cpp: the next action of one unit
    [[nodiscard]] Step next_step(const Unit& unit) const;
    [[nodiscard]] Step step_down(const Unit& unit) const;
    [[nodiscard]] Step step_up(const Unit& unit) const;
    [[nodiscard]] const Job* apart_partner_of(const Job& job) const;
    [[nodiscard]] bool lacks_score(const Unit& unit) const;
    void withhold(std::set<std::string>& withheld, std::set<std::string> services);
    [[nodiscard]] bool awaits_predecessors(const Job& job) const;
    [[nodiscard]] bool is_withheld(const Unit& unit) const;
    [[nodiscard]] std::string why(const Unit& unit, Step step) const;

    // outcomes.cpp: what an agent's answer means
    void finish(const AgentDone& done);
    void after_probe(Unit& unit, const AgentDone& done);
    void after_monitor(Unit& unit, const AgentDone& done);
    void after_stop(Unit& unit, const AgentDone& done);
    void after_success(Unit& unit, Step step);
    void after_failure(Unit& unit, Step step, const AgentDone& done);
    void set_state(Unit& unit, ResourceState state);
    void forget_states(Job& job);

    // failures.cpp: the failure policy on this node, and the memory of failures
    void note_failure(Unit& unit, Step step, const AgentDone& done);
    [[nodiscard]] bool tolerates(Unit& unit, const AgentDone& done);
    void count_failure(Unit& unit, Step step, int code);
    void give_up(Unit& unit, Result severity, std::string_view why);
    void keep_halt(Job& job);
    /// Gives the time at which the history changes by itself.
    Instant report_failures(Job& job);

    // chores.cpp: restarts and clean-ups that an operator has asked for
    void take_chores();
    void begin_chore(Job& job, const Chore& chore);
    void pursue_chore(Job& job);

    // notifications.cpp: what the copies of a clone are told
    [[nodiscard]] bool is_notified(const Unit& unit) const;
    void notify_of_peers();
    void notify_of_peer(Unit& unit, const std::string& node);
    void take_announcements(Unit& unit) const;
    [[nodiscard]] ResourceState role_on(const Unit& unit, const std::string& node) const;
    [[nodiscard]] CopyLists roles_of(const Unit& unit) const;
    [[nodiscard]] CopyLists plan(const Unit& unit, Step step) const;
    /// The step itself once all copies have been notified of it, and until then a notification or none.
    [[nodiscard]] Step announce(Unit& unit, Step step);
    [[nodiscard]] std::vector<std::string> unanswering(const Unit& unit) const;
    void describe_copies(Unit& unit, Step step, RunAgent& action) const;
    void after_notify(Unit& unit, const AgentDone& done);
    void report_notices(const Job& job, ServiceReport& report) const;

    // reports.cpp: what the master is told
    void report(Job& job);
    [[nodiscard]] Result result_of(Job& job) const;
    [[nodiscard]] bool is_blocked(const Job& job) const;
    [[nodiscard]] std::string waits_for(const Job& job) const;

    struct RunningAction {
        Unit* unit = nullptr;
        Pool pool = changes;
    };

    Settings settings;
    std::shared_ptr<const Deployment> deployment;
    std::shared_ptr<const ManagerStatus> manager_status;
    ByName<std::shared_ptr<const Report>> peers;
    ByName<Mode> last_modes; ///< of all that have been peers
    std::set<std::string> down_nodes;
    LrmMode lrm_mode = LrmMode::observe;
    bool escalates = false;
    bool desired_states_are_stale = false;
    Instant now{0};

    lrm::Stacks stacks;
    std::map<std::uint64_t, RunningAction> running_actions;
    std::uint64_t last_id = 0;
    std::array<std::size_t, 2> running_in_pool{};
    std::set<std::string> dirty;
    std::array<std::set<std::string>, 2> starved; ///< jobs that wait for room in a pool
    std::array<std::string, 2> last_served;       ///< so that they take turns
    std::set<std::string> shadowed;               ///< jobs that wait for an obsolete unit to stop
    std::set<std::string> moving;                 ///< jobs that wait for a peer's report
    std::set<std::pair<Instant, std::string>> timers;

    Output output;
    ByName<ServiceReport> reports;
    ByName<Failures> failures;
    std::uint64_t reports_version = 0;
    std::set<std::string> not_stopped;
    std::set<std::string> unreloaded;
    std::set<std::string> started_clones;
    std::string escalation;
    std::optional<ByName<std::string>> attributes;
    std::set<std::string> withheld_promotions;
    std::set<std::string> withheld_starts;
};

} // namespace ocfkit::ha
