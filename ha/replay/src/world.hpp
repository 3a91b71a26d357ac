#pragma once

// What a scenario acts on: hosts, guests and a clock. A subclass adds the daemons of one HA stack.

#include "scenario.hpp"

#include <ocfkit/ha/engine.hpp>

namespace ocfkit::ha::replay {

using Seconds = int;

inline constexpr Seconds round_length = 20;
/// For how long a node that falls silent may still run its guests.
inline constexpr Seconds lock_lifetime = 120;

struct Host {
    std::string name;
    Hardware hardware;
    bool can_read = true;   ///< the shared files, and write them
    bool can_update = true; ///< its view of the cluster
    std::set<std::string> running;
};

/// What happened to one guest.
struct GuestHistory {
    std::vector<std::string> path;
    std::vector<std::string> starts;
    int failed_starts = 0; ///< in a row, by an injected fault
    int failed_moves = 0;
};

class World {
public:
    explicit World(Scenario given);
    virtual ~World() = default;
    World(const World&) = delete;
    World& operator=(const World&) = delete;

    /// Lets the daemons work for one round.
    virtual void run_daemons() = 0;
    virtual void ask_to_exit(Host& host, ExitRequested::Kind kind) = 0;
    virtual void switch_crm(Host& host, bool is_on) = 0;
    virtual void move_by_hand(const std::string& id, Host& target) { guest(id)->owner = target.name; }

    Scenario scenario; ///< its guests, manager status and master are the shared files, and change
    ByName<Host> hosts;
    std::vector<Command> commands; ///< that no daemon has taken yet
    Seconds now = 0;
    Seconds delay_ends = 0;
    int skipped_crm_rounds = 0;
    int skipped_lrm_rounds = 0;

    ByName<GuestHistory> histories;
    std::vector<std::string> fenced;
    std::string timeline;

    void log(std::string_view who, std::string_view text);

    [[nodiscard]] bool is_member(const Host& host) const;
    void set_power(Host& host, bool is_on);
    [[nodiscard]] Load load_of(const Host& host);

    /// Nothing if there is none, or it is deleted.
    [[nodiscard]] Guest* guest(std::string_view id);
    /// The guest's record has come to name this node.
    void extend_path(const std::string& id, const std::string& node);

    // Each says whether it worked. A guest's lock, or a fault in its id, can make it fail.
    bool start_guest(Host& host, const std::string& id);
    bool stop_guest(Host& host, const std::string& id);
    bool lets_guest_move(const Host& host, const std::string& id);

private:
    /// The host's power has changed: its daemons die, and new ones start if it is on.
    virtual void reset_daemons(Host& host) = 0;
};

/// Takes away a lock whose operation has ended with the guest's node.
void clear_stale_lock(Guest& guest);

/// With daemons that decide as Proxmox's do.
std::unique_ptr<World> proxmox_world(Scenario scenario);
/// With ocf-ha's engine.
std::unique_ptr<World> own_world(Scenario scenario);

/// Carries out one command of a cmdlist. Throws InputError.
void execute(World& world, const Order& order);

} // namespace ocfkit::ha::replay
