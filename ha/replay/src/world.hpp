#pragma once

// What surrounds the manager and the LRM in Proxmox's simulator: hosts, locks, shared files and guests.

#include "scenario.hpp"

#include <ocfkit/ha/lrm.hpp>

#include <utility>

namespace ocfkit::ha::replay {

using Seconds = int;

struct CrmDaemon {
    struct Office {
        ManagerStatus manager_status;
        MasterMemory memory;
        ByName<Seconds> last_seen;
        int idle_rounds = 0;
    };

    std::optional<Office> office; ///< while it is the master
    bool is_exiting = false;
};

struct LrmDaemon {
    enum class State : std::uint8_t { waiting, working, draining, lost };

    State state = State::waiting;
    Report report;
    ManagerStatus manager_status; ///< as it last read it
    std::unique_ptr<Lrm> lrm;
    std::optional<Seconds> exiting_since;
    std::vector<std::string> to_stop; ///< before it exits
    bool has_published = false;
    int idle_turns = 0;
};

enum class Departure : std::uint8_t { none, restart_lrm, reboot, shutdown };

struct Host {
    std::string name;
    Hardware hardware;
    bool can_read = true;   ///< the shared files, and write them
    bool can_update = true; ///< its view of the cluster
    Departure departure = Departure::none;
    std::optional<CrmDaemon> crm;
    std::optional<LrmDaemon> lrm;
    std::optional<Seconds> crm_watchdog; ///< when it was last fed, if it is open
    std::optional<Seconds> lrm_watchdog;
    std::set<std::string> running;
    std::shared_ptr<const Report> published;
};

/// What happened to one guest.
struct History {
    std::vector<std::string> path;
    std::vector<std::string> starts;
    int failed_starts = 0; ///< in a row, by an injected fault
    int failed_moves = 0;
};

class World {
public:
    explicit World(Scenario given);

    Scenario scenario; ///< its guests, manager status and master are the shared files, and change
    ByName<Host> hosts;
    std::shared_ptr<const Deployment> known_guests; ///< for the LRMs, which must not stop a deleted one
    std::set<std::string> recorded_nodes;           ///< those that a master has given a state
    std::vector<Command> commands;
    Seconds now = 0;
    Seconds delay_ends = 0;
    int skipped_crm_rounds = 0;
    int skipped_lrm_rounds = 0;
    std::uint64_t last_id = 0;

    ByName<History> histories;
    std::vector<std::string> fenced;
    std::string timeline;

    void log(std::string_view who, std::string_view text);
    void log(std::string_view who, const std::vector<LogEntry>& log_entries);

    [[nodiscard]] bool is_member(const Host& host) const;
    void set_power(Host& host, bool is_on);

    // A lock belongs to a node. That of an LRM is named after its node, and the master's has no name.
    [[nodiscard]] bool can_lock(const Host& host, std::string_view lock) const;
    bool take_lock(const Host& host, const std::string& lock);
    void free_lock(const Host& host, const std::string& lock);

    /// Nothing if there is none, or it is deleted.
    [[nodiscard]] Guest* guest(std::string_view id);
    /// Each guest is a service of one resource.
    [[nodiscard]] Deployment deploy(bool with_deleted) const;

private:
    struct Lock {
        std::string holder;
        Seconds renewed = 0;
    };

    ByName<Lock> locks_;
};

// Each turn says whether the daemon lives on.
bool take_crm_turn(World& world, Host& host);
bool take_lrm_turn(World& world, Host& host);
void ask_lrm_to_exit(World& world, Host& host);

/// Carries out the records that name this host.
void run_jobs(World& world, Host& host);
/// Whether all of them stopped.
bool stop_guests(World& world, Host& host, const std::vector<std::string>& ids);

/// Throws InputError.
void execute(World& world, const Order& order);

} // namespace ocfkit::ha::replay
