#pragma once

// The CRM's decisions: one round takes the manager status and the facts, and gives the next manager status.

#include <ocfkit/ha/records.hpp>

namespace ocfkit::ha {

/// Whose behaviour to show where Proxmox has a flaw. Only the replay of its scenarios asks for Proxmox's.
enum class Manner : std::uint8_t { own, proxmox };

struct NodeFacts {
    bool is_member = false;  ///< its heartbeats arrive
    bool is_overdue = false; ///< it has been silent for long enough to be fenced
    bool is_down = false;    ///< it surely runs nothing, so fencing it succeeds
    /// Why nothing but an operator can confirm that it is down. Empty if time or a fence agent will.
    std::string fencing_obstacle;
    std::shared_ptr<const Report> report; ///< its last, if any
    bool report_is_current = false;       ///< it is of the node's present session
    Load load;
};

/// What Proxmox's manager knows, and ours does not.
struct ProxmoxFacts {
    std::string master;
    ByName<std::string> owners; ///< the node that holds each guest's configuration
    ByName<Capacity> use;       ///< what each guest is measured to use
};

struct SchedulerInput {
    const Deployment* deployment = nullptr;
    std::uint64_t configuration = 0; ///< its version
    ByName<NodeFacts> nodes;         ///< the configured nodes, and any other that the manager status names
    std::vector<Command> commands;   ///< in the order given
    bool is_tick = false;            ///< one of the regular rounds, which automatic rebalancing counts
    Manner manner = Manner::own;
    const ProxmoxFacts* proxmox = nullptr; ///< with Manner::proxmox
};

struct Assignment {
    std::string service;
    std::string node;
    bool is_recovery = false;
};

struct Round {
    ManagerStatus manager_status;
    std::vector<LogEntry> log_entries;
    /// The nodes whose `is_down` was relied on. The manager status may be stored only while that still holds.
    std::vector<std::string> fenced;
    std::vector<std::string> confirmed_down; ///< by an operator's command in this round
    std::vector<Assignment> assignments;     ///< each node that a record came to name, in order
    std::vector<std::string> awaited;        ///< the nodes whose `is_overdue` was asked
};

/// What a master remembers between rounds, and its successor does without.
struct MasterMemory {
    int imbalanced_rounds = 0;
    /// The imbalances at which each service has been moved, since the loads were last even.
    ByName<std::vector<double>> moved_at;
};

/// Gives an equal manager status and no log entry when nothing has changed. Every command gets an answer,
/// once.
[[nodiscard]] Round run_round(ManagerStatus manager_status, const SchedulerInput& input,
                              MasterMemory& memory);

/// What the master would answer now.
[[nodiscard]] Answer judge_command(const ManagerStatus& manager_status, const SchedulerInput& input,
                                   const Command& command);

} // namespace ocfkit::ha
