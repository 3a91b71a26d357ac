#pragma once

// Proxmox's daemons, locks and watchdogs. This folder is frozen: it has to give the decisions that Proxmox's
// scenarios record, flaws included, and so it shares no decision with the production manager and LRM.

#include "world.hpp"

namespace ocfkit::ha::replay::proxmox {

/// What a CRM knows while it holds the manager lock.
struct Master {
    ManagerStatus status;
    ByName<Seconds> last_seen;
    int imbalanced_rounds = 0;
    int idle_rounds = 0;
};

struct CrmDaemon {
    std::optional<Master> master;
    bool is_exiting = false;
};

struct LrmDaemon {
    enum class State : std::uint8_t { waiting, working, draining, lost };

    State state = State::waiting;
    Report report;
    ManagerStatus manager_status; ///< as it last read it
    std::set<std::string> seen_running;
    std::map<std::uint64_t, int> failed_starts; ///< by uid, of the jobs that go on in its next turn
    std::optional<Seconds> exiting_since;
    std::vector<std::string> to_stop; ///< before it exits
    bool has_published = false;
    int idle_turns = 0;
};

/// Those of one host.
struct Daemons {
    std::shared_ptr<const Report> published; ///< it outlasts a loss of power
    std::optional<CrmDaemon> crm;
    std::optional<LrmDaemon> lrm;
    std::optional<Seconds> crm_watchdog; ///< when it was last fed, if it is open
    std::optional<Seconds> lrm_watchdog;
    std::optional<ExitRequested::Kind> departure;
};

class Cluster final : public World {
public:
    explicit Cluster(Scenario given);

    void run_daemons() override;
    void ask_to_exit(Host& host, ExitRequested::Kind kind) override;
    void switch_crm(Host& host, bool is_on) override;

    std::set<std::string> recorded_nodes; ///< those that a master has given a state

    Daemons& on(const Host& host) { return daemons_[host.name]; }
    /// What the node's LRM last published. It is empty if that has never run.
    [[nodiscard]] const Report& report_of(std::string_view node) const;

    // A lock belongs to a node. That of an LRM is named after its node, and the master's has no name.
    [[nodiscard]] bool can_lock(const Host& host, std::string_view lock) const;
    bool take_lock(const Host& host, const std::string& lock);
    void free_lock(const Host& host, const std::string& lock);

private:
    struct Lock {
        std::string holder;
        Seconds renewed = 0;
    };

    void reset_daemons(Host& host) override;
    void run_crm(Host& host);
    void run_lrm(Host& host);
    void check_watchdogs();

    ByName<Daemons> daemons_;
    ByName<Lock> locks_;
};

// Each turn says whether the daemon lives on.
bool take_crm_turn(Cluster& cluster, Host& host);
bool take_lrm_turn(Cluster& cluster, Host& host);
void ask_lrm_to_exit(Cluster& cluster, Host& host);

/// Carries out the records that name this host.
void run_jobs(Cluster& cluster, Host& host);
/// Whether all of them stopped.
bool stop_guests(Cluster& cluster, Host& host, const std::vector<std::string>& ids);

} // namespace ocfkit::ha::replay::proxmox
