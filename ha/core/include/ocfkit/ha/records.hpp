#pragma once

// What the nodes tell each other. The master writes what should be, and each node writes what is.

#include <ocfkit/deployment/deployment.hpp>
#include <ocfkit/ha/log_entry.hpp>

#include <algorithm>
#include <array>

namespace ocfkit::ha {

/// Time on one node's monotonic clock. Those of two nodes cannot be compared.
using Instant = Milliseconds;
inline constexpr Instant never = Instant::max();

enum class ServiceState : std::uint8_t {
    request_start,
    request_start_balance,
    started,
    request_stop,
    stopped,
    migrate,
    relocate,
    fence,
    recovery,
    freeze,
    error,
};

enum class NodeState : std::uint8_t { unknown, online, maintenance, fence, gone };
enum class Mode : std::uint8_t { active, maintenance, restart, shutdown, disarm };

struct Command {
    enum class Kind : std::uint8_t {
        migrate,
        relocate,
        request, ///< sets the service's requested state
        enter_maintenance,
        leave_maintenance,
        disarm_freeze,
        disarm_ignore,
        arm,
        confirm_down, ///< an operator vouches that the node is off
        restart,      ///< of a service, or of one resource and what lies above it
        cleanup,      ///< forgets a service's failures, on one node or on all
        fence,
    };

    Kind kind = Kind::migrate;
    std::string id; ///< never used twice; ids sort in the order given
    std::string service;
    std::string node; ///< a move without one goes to the best other node
    Requested requested = Requested::started;
    bool is_forced = false; ///< a move may go to a copy that lacks writes
    std::string resource;   ///< the id of the one to restart; empty for all
    std::string by;         ///< USER@HOST

    bool operator==(const Command&) const = default;
};

struct Answer {
    std::string id;
    bool accepted = false;
    std::vector<std::string> lines; ///< the reason for a refusal, or what will happen, side effects too

    bool operator==(const Answer&) const = default;
};

/// Where a single service, or the promoted role of a promotable one, should be. A plain clone has none.
struct ServiceStatusRecord {
    struct Move {
        std::string target;
        bool live = false;

        bool operator==(const Move&) const = default;
    };

    ServiceState state = ServiceState::stopped;
    std::string node;
    std::uint64_t uid = 0; ///< only a result that echoes it counts
    std::string target;    ///< of a move
    std::optional<Move> pending;
    bool running = false;
    std::vector<std::string> failed_nodes;
    std::string maintenance_node; ///< it returns there
    std::string reason;           ///< for its state
    /// The service's digest. Its node starts nothing until this is the configuration's.
    std::string definition;
    /// The identity keys of all that it may have active, under this definition or an earlier one. Sorted.
    std::vector<std::string> identity_keys;
    std::string arrived_from; ///< after a live move or a planned switch-over, until the next uid
    /// The target of a live move that did not end well, or a second node on which a probe has found it.
    /// Nothing starts until that node has stopped its copy, and says so under this uid, or is fenced.
    std::string sweep_node;

    bool operator==(const ServiceStatusRecord&) const = default;
};

/// What keeps a service from running as requested.
struct Hold {
    enum class Cause : std::uint8_t {
        unknown, ///< a later release has stored a word that this one does not know
        probing,
        node_fault,
        resource_in_use,
        fencing,
        no_fencing,
        frozen,
        failed_move,
        no_node,
        strict_rule,
        apart,
        together,
        copies_starting,
        no_promotable_copy,
        copies_failed,
        needs,
        error,
        disarmed,
        copy_behind,
        attribute,
        banned,
        after,
    };

    /// As they are stored and shown, in the order of `Cause`.
    static constexpr std::array cause_names{"unknown",         "probing",
                                            "node-fault",      "resource-in-use",
                                            "fencing",         "no-fencing",
                                            "frozen",          "failed-move",
                                            "no-node",         "strict-rule",
                                            "apart",           "together",
                                            "copies-starting", "no-promotable-copy",
                                            "copies-failed",   "needs",
                                            "error",           "disarmed",
                                            "copy-behind",     "attribute",
                                            "banned",          "after"};

    Cause cause = Cause::unknown;
    std::string text;
    std::string remedy;

    bool operator==(const Hold&) const = default;
};

/// A state that a command has requested. It beats the configured one until that changes.
struct Override {
    Requested requested = Requested::started;
    Requested configured = Requested::started;

    bool operator==(const Override&) const = default;
};

/// A service that is, or was, not managed. Fencing does not cover it, so it starts nowhere until each of
/// these nodes has probed it again under `uid`, or an operator has confirmed that node down.
struct Reprobe {
    std::uint64_t uid = 0; ///< none while the service is ignored
    std::set<std::string, std::less<>> nodes;
    std::vector<std::string> identity_keys; ///< of all that it may have active. Sorted
    std::string sender; ///< it may still be moving the service live, so the others are asked after it

    bool operator==(const Reprobe&) const = default;
};

struct Disarm {
    bool freezes = true;
    bool is_complete = false; ///< no move or recovery is left, so the nodes let go

    bool operator==(const Disarm&) const = default;
};

/// A restart or a clean-up that an operator has asked for. It is dropped once its nodes have done it.
struct Chore {
    enum class Kind : std::uint8_t { restart, cleanup };

    Kind kind = Kind::restart;
    std::uint64_t uid = 0;
    std::string service;
    std::string resource;
    std::set<std::string, std::less<>> nodes; ///< that have yet to do it

    bool operator==(const Chore&) const = default;
};

/// All that the master has decided.
struct ManagerStatus {
    std::uint64_t last_uid = 0;
    ByName<NodeState> nodes;
    ByName<ServiceStatusRecord> services;
    ByName<Override> overrides;
    ByName<Hold> holds;
    std::set<std::string, std::less<>> maintenance;
    std::optional<Disarm> disarm;
    std::vector<Answer> answers; ///< the latest few, oldest first
    ByName<Reprobe> reprobes;
    std::vector<Chore> chores;                    ///< oldest first
    std::set<std::string, std::less<>> fenced;    ///< nodes that are known to be down, and have not returned
    std::set<std::string, std::less<>> unblocked; ///< services with `after`, which has been met

    bool operator==(const ManagerStatus&) const = default;
};

/// Which copies of one promotable service have all its writes.
struct CopyRecord {
    struct Copy {
        bool is_behind = false;
        bool is_exposed = false; ///< if it turns out to have been away, it is behind
        bool is_news = false;    ///< a handler has left it behind, and the master has not logged that
        std::string reason;      ///< why it is behind
        std::string run;         ///< the CopyReport::run with which the master last saw it run, if it did
        std::uint64_t asked = 0; ///< the open question about it

        bool operator==(const Copy&) const = default;
    };

    std::string source;         ///< the node that was last allowed to promote; empty before the first
    bool is_writing = false;    ///< the source may be promoted
    std::string forced;         ///< an operator lets this node become the source, whatever it lacks
    std::uint64_t question = 0; ///< the latest about any of these copies
    ByName<Copy> copies;        ///< by node; one that is absent is behind
    std::set<std::string> identity_keys; ///< of its promotable resources
    std::vector<std::string> names;      ///< of their sync tests

    [[nodiscard]] bool is_behind(std::string_view node) const;
    [[nodiscard]] std::string why_behind(std::string_view node) const;
    bool operator==(const CopyRecord&) const = default;
};

/// The master and the fence-peer handlers write it. It is apart from the manager status, which the master of
/// an earlier release would store without it.
struct CopyRecords {
    std::uint64_t last_question = 0;
    ByName<CopyRecord> services;

    bool operator==(const CopyRecords&) const = default;
};

struct SyncWarning {
    std::string text;
    std::string remedy;

    bool operator==(const SyncWarning&) const = default;
};

struct SyncFinding {
    SyncVerdict verdict = SyncVerdict::untested;
    std::string detail;
    std::vector<SyncWarning> warnings;

    bool operator==(const SyncFinding&) const = default;
};

/// What a node knows of its copy of a promotable service.
struct CopyReport {
    std::string run;           ///< a mark that changes whenever the copy stops; empty if it never has
    std::uint64_t answers = 0; ///< the question that the node had seen when the test began
    SyncFinding finding;

    bool operator==(const CopyReport&) const = default;
};

enum class Result : std::uint8_t {
    none,        ///< not yet
    success,     ///< for `started` it turns into a failure when repairs run out
    failed,      ///< it does not run here, and is stopped; or a move did not happen
    failed_hard, ///< as `failed`, and trying again on this node is useless
    fatal,       ///< it cannot run on any node; it is stopped
    stuck,       ///< a stop failed, so it may be active
    ignored,     ///< it was not moved, because it already runs
    expecting,   ///< from the target of a live move: it may come
};

enum class ResourceState : std::uint8_t { unknown, stopped, running, promoted, failed, stuck };

/// The nodes that a notification names, under `start`, `stop`, `promote`, `demote`, `promoted` and
/// `unpromoted`.
using CopyLists = ByName<std::vector<std::string>>;

/// What a node is about to do with its copy of a resource. The other copies are notified first.
struct Announcement {
    std::string id; ///< never used twice, on any node
    std::string action;
    CopyLists lists;

    bool operator==(const Announcement&) const = default;
};

struct ServiceReport {
    std::uint64_t uid = 0;
    Result result = Result::none;
    bool is_probing = false;    ///< the state of some resource is not known yet
    bool is_active = false;     ///< some resource may be active; of a promotable service, promoted
    bool copy_runs = false;     ///< of a clone: all of its resources run here
    bool copy_failed = false;   ///< of a clone: it was given up here
    bool has_leftovers = false; ///< something of an earlier definition may be active
    std::string detail;         ///< the last failure, or what it waits for
    ByName<ResourceState> resources;
    /// Of one that is not managed: a failed stop, its own or one on top, keeps it here. Of one that is asked
    /// to leave: something that is not managed lies on it.
    bool is_pinned = false;
    bool is_early = false;              ///< it waits for the services that it starts after
    bool is_promoting = false;          ///< of a clone whose copies are all promoted
    ByName<Announcement> announcements; ///< by resource
    std::set<std::string> heard;        ///< other nodes' announcements, whose notifications have ended here
    std::uint64_t chore = 0;            ///< the last that was done here, while the master lists it

    [[nodiscard]] bool has_failed_stop() const {
        return std::ranges::any_of(resources,
                                   [](const auto& entry) { return entry.second == ResourceState::stuck; });
    }
    bool operator==(const ServiceReport&) const = default;
};

struct FailedAction {
    std::string resource; ///< its id
    std::string action;
    std::string reason;
    std::string output; ///< the end of what the agent wrote, without secrets

    bool operator==(const FailedAction&) const = default;
};

/// What has gone wrong with one service on one node, since the last clean-up.
struct Failures {
    int recent = 0;            ///< how often it has failed while it ran, within its `failure_window`
    bool should_leave = false; ///< by `max_failures` or `on_fail`, if another node can take it
    bool is_halted = false;    ///< by `on_fail`, so that nothing starts or moves it before it is in `error`
    std::optional<FailedAction> last;
    std::optional<FailedAction> notification; ///< until the same notification succeeds
    ByName<std::string> unrepaired; ///< by id, the failed monitors that are only reported, or tolerated

    bool operator==(const Failures&) const = default;
};

/// While a node has the attribute of this name with a resource's id appended, that resource does not run
/// there.
inline constexpr std::string_view ban_prefix = "ban-";

/// Rises with each release whose configuration has keys that the one before cannot read.
inline constexpr int newest_file_level = 2;

/// What one node runs.
struct Report {
    std::uint64_t epoch = 0;
    std::uint64_t configuration = 0; ///< the version that it speaks of
    Mode mode = Mode::active;
    std::string fault;                      ///< why it cannot use the stored configuration
    ByName<ServiceReport> services;         ///< one that is absent is known to be stopped here
    ByName<std::string> attributes;         ///< set by agents; `master-ID` is a resource's promotion score
    ByName<std::string> fence_agent_faults; ///< by node, why this one would not or could not run its agent
    bool tracks_copies = false;             ///< the daemon of an earlier release does not
    ByName<CopyReport> copies;
    ByName<Failures> failures; ///< by service
    int file_level = 0;        ///< the `newest_file_level` of its daemon; 0 if that does not say

    /// Release 0.1.0 knows no announcements or chores.
    [[nodiscard]] bool is_of_first_release() const { return !tracks_copies; }
    [[nodiscard]] const CopyReport& copy_of(std::string_view service) const;
    bool operator==(const Report&) const = default;
};

/// One stretch of a node's membership.
struct Session {
    enum class State : std::uint8_t {
        open,   ///< the node may run services while its heartbeats commit
        parked, ///< its watchdog is off, and services may run on: silence proves nothing
        ended,  ///< the master has ended it; services may run until the deadline
        closed, ///< nothing runs there
    };

    State state = State::closed;
    std::uint64_t epoch = 0;
    std::string owner;         ///< the daemon's token
    bool has_watchdog = false; ///< so the node is down once its deadline has passed
    Milliseconds fence_timeout{0};
    std::string boot;         ///< of the owner's host, if it is known
    std::string peer_address; ///< where its daemon hears the others; empty if it does not
    /// The hosts, by node, whose promises can move its deadline. If there are any, no other may judge by it.
    ByName<std::string> vouchers;

    bool operator==(const Session&) const = default;
};

struct Load {
    Capacity capacity; ///< zero if unknown
    Capacity used;

    bool operator==(const Load&) const = default;
};

struct Heartbeat {
    std::string owner;
    Load load;
};

struct Mastership {
    std::string node;
    std::string owner;
};

std::string_view name_of(ServiceState state);
std::string_view name_of(NodeState state);
std::string_view name_of(Mode mode);
std::string_view name_of(Hold::Cause cause);
std::string_view name_of(Requested requested);
std::string_view name_of(Result result);
std::string_view name_of(ResourceState state);
std::string_view name_of(Session::State state);

/// The configured state, unless an override beats it.
Requested requested_state(const DeployedService& service, const ManagerStatus& manager_status);

/// Whether the master wants the node fenced.
bool has_fence_request(const ManagerStatus& manager_status, std::string_view node);

} // namespace ocfkit::ha
