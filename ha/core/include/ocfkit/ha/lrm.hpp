#pragma once

// The LRM: it brings one node's resources to what the manager status asks, in the order of their stacks.

#include <ocfkit/ha/manager.hpp>

namespace ocfkit::ha {

struct RunAgent {
    std::uint64_t id = 0;
    std::shared_ptr<const DeployedResource> resource;
    std::string action;
    Milliseconds interval{0};                ///< a monitor without one is a probe
    std::map<std::string, std::string> meta; ///< on top of the resource's own
};

struct AgentDone {
    std::uint64_t id = 0;
    int code = 0;          ///< an OCF code; 1 for a time-out, a signal or a refusal
    std::string reason;    ///< of a failure, without secrets
    bool agent_ran = true; ///< or else the code is the runner's, as for a missing file
    std::string output;    ///< the end of what a failed action wrote, without secrets
};

/// What the node's membership allows the LRM to do.
enum class LrmMode : std::uint8_t {
    observe,  ///< it probes what it does not know, and changes nothing
    manage,   ///< it carries out the manager status
    stop_all, ///< it stops all that is not ignored, and gives no results
};

class Lrm {
public:
    struct Settings {
        std::string node;
        std::size_t most_actions = 16;  ///< at once; under `stop_all`, four times as many
        Milliseconds retry_delay{1000}; ///< between a failed start and the next
        std::string token;              ///< as in EngineSettings
    };

    struct Output {
        std::vector<RunAgent> actions;
        std::vector<LogEntry> log_entries;
    };

    explicit Lrm(Settings settings);
    ~Lrm();
    Lrm(const Lrm&) = delete;
    Lrm& operator=(const Lrm&) = delete;

    // These only record what has changed. `advance` acts.

    /// What differs from the earlier deployments is stopped with its old parameters. The manager status of
    /// the same view must be followed first.
    void configure(const std::shared_ptr<const Deployment>& deployment);
    void follow(std::shared_ptr<const ManagerStatus> manager_status);
    /// Until `inherit` says better, an earlier daemon may have left anything active.
    void inherit_all();
    /// This node's last report and `started_clones`, from an earlier daemon. It is due once, after the first
    /// `follow`.
    void inherit(const Report& last, const std::set<std::string>& started_clones = {});
    /// What earlier daemons managed is gone: the node has been fenced, or has booted since.
    void drop_inheritance();
    /// The reports of the other members, for live moves and notifications.
    void hear(ByName<std::shared_ptr<const Report>> peers);
    /// The nodes whose sessions are closed, or have ended and run out, in the view that gave the manager
    /// status.
    void note_down(std::set<std::string> nodes);
    /// This node's attributes. From the first call on, only a copy that has a score is promoted.
    void take_attributes(ByName<std::string> attributes);
    /// These services are not promoted here, whatever the manager status says.
    void withhold_promotion(std::set<std::string> services);
    /// No promotable resource of these services is started here.
    void withhold_start(std::set<std::string> services);
    void set_mode(LrmMode lrm_mode);
    /// Whether a failed stop of what had been running is kept from the master, because fencing will end it.
    void escalate_failed_stops(bool escalates);
    void finish(const AgentDone& done, Instant now);

    Output advance(Instant now);
    [[nodiscard]] Instant next_wake() const;

    [[nodiscard]] const ByName<ServiceReport>& reports() const;
    [[nodiscard]] const ByName<Failures>& failures() const;
    /// Rises whenever `reports` or `failures` changes.
    [[nodiscard]] std::uint64_t reports_version() const;
    /// No action that changes anything is under way.
    [[nodiscard]] bool is_idle() const;
    /// All is known to be stopped, and no live move is expected.
    [[nodiscard]] bool is_clear() const;
    /// Under `stop_all`: all that can be stopped is stopped.
    [[nodiscard]] bool has_done_all_it_can() const;
    [[nodiscard]] bool has_failed_stop() const;
    /// The resource whose failed stop calls for fencing, if any.
    [[nodiscard]] const std::string& escalation() const;
    /// Something of an earlier deployment may be active.
    [[nodiscard]] bool has_leftovers() const;
    /// The clones whose copy may be active here, or is about to start.
    [[nodiscard]] const std::set<std::string>& started_clones() const;

private:
    class Work;
    std::unique_ptr<Work> work_;
};

} // namespace ocfkit::ha
