#pragma once

// One node's side of fencing: its session, its heartbeats, its deadline and its watchdog.
//
// The node promises: "If my session says that I have a watchdog, nothing runs here later than `fence_timeout`
// after I sent my last committed heartbeat." It keeps that promise alone, on its own clock, since a node that
// is cut off can be told nothing. FailureDetector is the side that relies on it, and
// docs/explanation/fencing.md has the whole argument.
//
//     closed --the node, in a new epoch--> open <--the node--> parked
//     open, parked --the master--> ended --the master, once the node is down--> closed
//     any state --the node, once all is stopped--> closed
//
// Every write of the session, and every heartbeat, has the session's revision as its precondition. So of two
// that race, at most one commits.

#include <ocfkit/ha/engine.hpp>

namespace ocfkit::ha {

class Membership {
public:
    enum class Aim : std::uint8_t {
        serve,
        park,  ///< let go of the watchdog while services run on
        clear, ///< stop the services, and stay a member
        leave, ///< stop the services, and close the session
        fail,  ///< fall silent, so that the node is fenced unless its services stop after all
    };

    struct Circumstances {
        Aim aim = Aim::serve;
        Milliseconds fence_timeout{0}; ///< the configuration's
        Revision view = 0;
        bool has_fence_request = false;
        bool is_name_taken = false; ///< a daemon on another host may still hold the session
        Load load;
    };

    explicit Membership(const EngineSettings& settings)
        : settings_(settings), timing_{.is_fed_on_close = settings.watchdog_is_fed_on_close,
                                       .shortest_period = settings.shortest_watchdog_period} {}

    void observe(const View& view);
    void finish(const CommitDone& done);
    /// What the LRM may do now.
    LrmMode decide(const Circumstances& circumstances, Instant now, std::vector<Effect>& effects);
    /// After the LRM has had its turn.
    void act(bool is_clear, Instant now, std::vector<Effect>& effects);

    [[nodiscard]] Instant next_wake() const { return wake_; }
    [[nodiscard]] const Session* session() const { return session_.value.get(); }
    [[nodiscard]] bool is_owner() const {
        return session() != nullptr && session()->owner == settings_.token;
    }
    /// It holds an open or parked session, and its heartbeats commit.
    [[nodiscard]] bool is_in_touch(Instant now) const;
    /// The store says so, and no write that is under way or lost can change it.
    [[nodiscard]] bool is_surely(Session::State state) const;
    /// The master may take it that nothing runs here, and no watchdog would make that true.
    [[nodiscard]] bool has_let_go() const;
    [[nodiscard]] bool is_armed() const { return watchdog_ != Watchdog::off; }
    [[nodiscard]] const Timing& timing() const { return timing_; }

private:
    enum class Watchdog : std::uint8_t { off, arming, armed };

    /// The one commit on the session's lane that has no answer yet.
    struct Flight {
        Instant sent{0};
        std::shared_ptr<const Session>
            session; ///< the one that it writes, or else the one that it depends on
        Revision precondition = 0;
        bool writes_session = false;
    };

    [[nodiscard]] bool holds_session() const;
    [[nodiscard]] bool must_clear() const;
    [[nodiscard]] Instant work_ends() const;
    [[nodiscard]] std::optional<Session> wanted_session(bool is_clear) const;
    [[nodiscard]] bool may_beat() const;
    void announce(LrmMode lrm_mode, std::vector<Effect>& effects) const;
    void tend_watchdog(bool is_clear, Instant now, std::vector<Effect>& effects);
    void tend_session(bool is_clear, Instant now, std::vector<Effect>& effects);

    const EngineSettings& settings_;
    Circumstances circumstances_;
    Stored<Session> session_;  ///< the latest that is known
    Revision claimed_at_ = 0;  ///< a view from before it may show services that have since been taken away
    bool is_in_doubt_ = false; ///< a write of the session went unanswered, and may still land
    bool is_closing_ = false;
    std::optional<Flight> flight_;
    std::optional<Instant> renewed_; ///< when the last committed heartbeat was sent
    Timing timing_;                  ///< never longer than the stored session's
    Milliseconds beat_interval_{0}; ///< the others expect the configuration's, even of a slow watchdog's node
    Instant next_beat_ = Instant::min();
    Instant next_try_ = Instant::min();

    Watchdog watchdog_ = Watchdog::off;
    bool has_released_device_ = false; ///< of a watchdog that an earlier daemon may have left armed
    Milliseconds fed_with_{0};
    Milliseconds last_fed_with_{0}; ///< as of the step before, whose effects have been carried out
    Instant next_feed_ = Instant::min();

    bool wants_to_run_ = false;
    bool has_worked_ = false;
    LrmMode lrm_mode_ = LrmMode::observe;
    Instant wake_ = never;
};

} // namespace ocfkit::ha
