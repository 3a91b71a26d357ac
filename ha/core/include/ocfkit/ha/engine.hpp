#pragma once

// One node's CRM and LRM. It calls nothing: events and time go in, and effects come out.

#include <ocfkit/ha/lrm.hpp>
#include <ocfkit/ha/peers.hpp>
#include <ocfkit/ha/timing.hpp>
#include <ocfkit/ha/view.hpp>

namespace ocfkit::ha {

/// One is due at the start, after every commit whatever its outcome, and when the store changes.
/// One that is older than an earlier one is ignored.
struct Observed {
    std::shared_ptr<const View> view;
};

/// Each has at most one commit under way, and none may wait for another.
enum class Lane : std::uint8_t { session, report, master };

/// Exactly one is due for every Commit.
struct CommitDone {
    Lane lane = Lane::session;
    CommitOutcome outcome = CommitOutcome::unknown;
    Revision revision = 0; ///< if it was committed
    std::string error;     ///< if it is unknown
};

struct FenceAgentDone {
    std::string node;
    bool is_off = false;
    std::string reason;      ///< of a failure, even if a second agent has then succeeded
    Milliseconds timeout{0}; ///< the longest that a run of this agent takes to get the node off
};

struct FenceAgentsChecked {
    ByName<std::string> faults; ///< as in Report
};

/// All of this node's attributes. They come before the AgentDone of the action that changed them.
struct AttributesSet {
    ByName<std::string> attributes;
};

/// Exactly one is due for every TestCopy.
struct CopyTested {
    std::uint64_t id = 0;
    SyncFinding finding;
};

struct LoadMeasured {
    Load load;
};

struct ExitRequested {
    enum class Kind : std::uint8_t {
        restart,   ///< of the daemon alone: services run on, frozen
        reboot,    ///< the shutdown policy decides
        power_off, ///< the shutdown policy decides
    };

    Kind kind = Kind::restart;
};

/// A daemon of this cluster has sent it to this node.
struct PeerHeard {
    PeerMessage message;
};

using Event = std::variant<Observed, CommitDone, AgentDone, FenceAgentDone, FenceAgentsChecked, AttributesSet,
                           LoadMeasured, ExitRequested, CopyTested, PeerHeard>;

struct Commit {
    Lane lane = Lane::session;
    Transaction transaction;
    Milliseconds timeout{0}; ///< after which the outcome is unknown
};

/// Arms the watchdog if it is not armed. Nothing else may open or feed it. If this fails, the daemon must end
/// before it carries out another effect.
struct FeedWatchdog {
    Milliseconds timeout{0};
};

struct DisarmWatchdog {};

/// Power the node off. One FenceAgentDone is due.
struct RunFenceAgent {
    static constexpr Milliseconds usual_timeout{60'000};

    NodeSettings node;
    bool only_asks = false; ///< for its time-out, and leaves the node alone
};

/// Runs the sync tests of one service's resources. The worst verdict counts.
struct TestCopy {
    std::uint64_t id = 0;
    std::vector<std::shared_ptr<const DeployedResource>> resources;
};

/// The configurations under which something may be active here, oldest first. The next daemon needs them.
struct PersistConfigurations {
    std::vector<std::shared_ptr<const Configuration>> configurations;
    std::set<std::string> started_clones; ///< as Lrm gives them. They need not outlast a boot
};

/// It must not wait, and may be dropped.
struct SendToPeer {
    std::string node;
    std::string address;
    PeerMessage message;
};

/// The last effect.
struct Exit {
    bool is_clean = true;
};

using Effect = std::variant<Commit, RunAgent, FeedWatchdog, DisarmWatchdog, RunFenceAgent,
                            PersistConfigurations, LogEntry, Exit, TestCopy, SendToPeer>;

struct EngineSettings {
    std::string node;
    /// HOST/RUN. No other daemon, past or future, has the same, and only those of one host share the first
    /// part.
    std::string token;
    std::string boot;              ///< differs for each boot of the host; empty if that is not known
    bool is_first_of_boot = false; ///< no daemon has run here since the host booted
    bool is_alone = false; ///< its store is local: it sends no heartbeats, and losing the store stops nothing
    bool has_watchdog = false;
    bool watchdog_is_fed_on_close = false;
    Milliseconds shortest_watchdog_period = Timing().shortest_period;
    std::size_t most_actions = 16;
    std::vector<std::shared_ptr<const Configuration>>
        applied_configurations;           ///< the last PersistConfigurations on this node
    std::set<std::string> started_clones; ///< from the same, if it was of this boot
    std::string peer_address;             ///< empty if it has no channel to its peers
};

/// The part of a token that all daemons of one host share.
std::string_view host_of(std::string_view token);

class Engine {
public:
    explicit Engine(EngineSettings settings);
    ~Engine();
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    /// `now` is read after the events have arrived. Effects are carried out in order. It is due again at
    /// `next_wake`, even without an event.
    [[nodiscard]] std::vector<Effect> step(std::span<const Event> events, Instant now);
    [[nodiscard]] Instant next_wake() const;

    [[nodiscard]] bool is_master() const;
    /// It has a session, and may run services.
    [[nodiscard]] bool is_member() const;
    [[nodiscard]] PeerStatus peer_status() const;
    /// What it would store now, whether the store takes that or not.
    [[nodiscard]] Report report() const;

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

/// The scheduler's input as far as one view shows it, without a clock: the manager status says who is a
/// member. It points into the view, which must have a configuration.
SchedulerInput scheduler_input_in(const View& view);

} // namespace ocfkit::ha
