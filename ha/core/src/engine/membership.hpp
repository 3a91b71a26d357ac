#pragma once

// One node's side of fencing: its session, its heartbeats, its deadline and its watchdog.
//
// The node promises: "If my session says that I have a watchdog, nothing runs here later than `fence_timeout`
// after I sent my last committed heartbeat." It keeps that promise alone, on its own clock, since a node that
// is cut off can be told nothing. FailureDetector is the side that relies on it, and
// docs/explanation/fencing.md has the whole argument. If the session lists vouchers, a request that they have
// all answered counts like a committed heartbeat: see `take_promise`.
//
//     closed --the node, in a new epoch--> open <--the node--> parked
//     open, parked --the master--> ended --the master, once the node is down--> closed
//     any state --the node, once all is stopped--> closed
//
// Every write of the session, and every heartbeat, has the session's revision as its precondition. So of two
// that race, at most one commits.

#include "promises.hpp"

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
        const ByName<std::string>* vouchers = nullptr; ///< that the session should list
        std::optional<Milliseconds> fence_after;
    };

    explicit Membership(const EngineSettings& settings)
        : settings_(settings), timing_{.is_fed_on_close = settings.watchdog_is_fed_on_close,
                                       .shortest_period = settings.shortest_watchdog_period} {}

    void observe(const View& view);
    void finish(const CommitDone& done, Instant now, std::vector<Effect>& effects);
    void take_promise(std::string_view host, Instant asked_at, Instant now, std::vector<Effect>& effects);
    /// What the LRM may do now.
    LrmMode decide(const Circumstances& circumstances, Instant now, std::vector<Effect>& effects);
    /// After the LRM has had its turn.
    void act(bool is_clear, Instant now, std::vector<Effect>& effects);

    [[nodiscard]] Instant next_wake() const { return wake_; }
    [[nodiscard]] const Session* session() const { return session_.value.get(); }
    [[nodiscard]] bool is_owner() const {
        return session() != nullptr && session()->owner == settings_.token;
    }
    /// It holds an open or parked session, and its heartbeats commit or its vouchers promise.
    [[nodiscard]] bool is_in_touch(Instant now) const;
    /// It would be in touch without the promises.
    [[nodiscard]] bool reaches_store(Instant now) const;
    /// Promises may keep it in touch, and no heartbeat that it has sent since that time has committed.
    [[nodiscard]] bool may_lack_store_since(Instant time, Instant now) const;
    [[nodiscard]] std::optional<Instant> store_lost_at(Instant now) const;
    /// Its heartbeats fail, or did until just now.
    [[nodiscard]] bool has_lately_missed_store(Instant now) const;
    [[nodiscard]] bool needs_promises(Instant now) const;
    [[nodiscard]] bool runs_on_promises(Instant now) const { return is_promised_ && is_in_touch(now); }
    /// Promises have just moved its deadline.
    [[nodiscard]] bool is_vouched_for(Instant now) const;
    [[nodiscard]] Milliseconds beat_interval() const { return beat_interval_; }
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
    [[nodiscard]] Milliseconds work_span() const { return std::min(timing_.give_up(), timing_.last_feed()); }
    [[nodiscard]] Instant work_ends() const;
    [[nodiscard]] bool is_in_doubt() const { return !lost_writes_.empty(); }
    [[nodiscard]] bool is_writing() const;
    [[nodiscard]] std::string why_cut_off() const;
    [[nodiscard]] std::optional<Session> wanted_session(bool is_clear) const;
    [[nodiscard]] bool may_beat() const;
    void announce(LrmMode lrm_mode, std::vector<Effect>& effects) const;
    void tend_watchdog(bool is_clear, Instant now, std::vector<Effect>& effects);
    void tend_session(bool is_clear, Instant now, std::vector<Effect>& effects);

    const EngineSettings& settings_;
    Circumstances circumstances_;
    Stored<Session> session_; ///< the latest that is known
    Revision claimed_at_ = 0; ///< a view from before it may show services that have since been taken away
    std::vector<Session> lost_writes_; ///< they went unanswered, and may still land
    bool is_closing_ = false;
    std::optional<Flight> flight_;
    std::optional<Instant> committed_;  ///< when the last committed heartbeat was sent
    Instant returned_ = Instant::min(); ///< when the store last ended a silence
    Promises promises_;
    bool is_promised_ = false; ///< promises have moved the deadline since that heartbeat
    /// When it last sent something under its own session that was committed, or promised by all.
    std::optional<Instant> renewed_;
    Timing timing_;                 ///< never longer than the stored session's
    Milliseconds beat_interval_{0}; ///< the others expect the configuration's, even of a slow watchdog's node
    Instant next_beat_ = Instant::min();
    Instant paced_at_ = Instant::min(); ///< when a shorter interval last brought a heartbeat forward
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
