#pragma once

// The parts of a round, and what they share.

#include "manager/placement.hpp"

namespace ocfkit::ha::manager {

using IdentityKeys = std::vector<std::string_view>;

/// Those of its present definition, sorted.
IdentityKeys identity_keys_of(const SchedulerState& scheduler, const Service& service);
void add_keys(std::vector<std::string>& held, const IdentityKeys& identity_keys);

/// Drops the records that are no longer needed, keeps definitions and identity keys, and takes up new
/// services.
void keep_records(SchedulerState& scheduler);
/// After `disarm ignore`, the services may be anywhere.
void forget_locations(SchedulerState& scheduler);
/// Whether the node is known to have nothing left of a service that needs no record any more.
bool has_nothing_left_of(const SchedulerState& scheduler, const Node& node, const Service& service);

/// Drops the record of a service that is not managed, and notes where it may be active.
void let_go(SchedulerState& scheduler, Service& service, std::string_view reason);
/// Keeps that note up to date for each ignored service.
void note_ignored(SchedulerState& scheduler);
/// A master of release 0.1.0 stores no such notes, and drops those that it finds.
void recover_reprobes(SchedulerState& scheduler);
/// Asks the nodes to probe what is managed again, and strikes off those that have answered.
void collect_reprobes(SchedulerState& scheduler);
std::optional<Hold> hold_for_reprobe(SchedulerState& scheduler, const Service& service);
/// The services that may be active on the node although it is fenced.
std::vector<std::string> unmanaged_on(const ManagerStatus& manager_status, const Node& node);
/// Whether the node knows the present configuration, and has nothing active of an earlier one.
bool has_no_leftovers(const SchedulerState& scheduler, const Node& node, std::string_view service);

/// Carries the command out, unless it is refused.
Answer execute_command(SchedulerState& scheduler, const Command& command);
/// Makes the move pending for the service and its partners, unless it is refused.
Answer order_move(SchedulerState& scheduler, Service& service, Node& target, bool live);
/// The same, to the best other node that can take it.
Answer order_move_away(SchedulerState& scheduler, Service& service, bool live);
Answer order_restart(SchedulerState& scheduler, const Service& service, const std::string& resource);
/// On all nodes, unless one is given.
Answer order_cleanup(SchedulerState& scheduler, Service& service, const Node* only);
/// For a deleted clone, which has no record.
Answer order_cleanup_of_leftovers(SchedulerState& scheduler, const Command& command);
/// Strikes off the nodes that have done their chores, or no longer need to.
void collect_chores(SchedulerState& scheduler);
void rebalance(SchedulerState& scheduler, MasterMemory& memory);

/// One step of a service that has a record.
void step(SchedulerState& scheduler, Service& service);
void step_started(SchedulerState& scheduler, Service& service);
/// Sends the service to `fence` if its node is overdue.
bool fence_if_overdue(SchedulerState& scheduler, Service& service);
/// Consumes the pending command, and says whether the state changed.
bool take_pending(SchedulerState& scheduler, Service& service);
void enter_error(SchedulerState& scheduler, Service& service, std::string reason);
void leave_error(SchedulerState& scheduler, Service& service, std::string reason);
/// `what`, and the cause that the service's node gives.
std::string with_detail(const Service& service, std::string what);

void sweep(SchedulerState& scheduler, Service& service);
void find_strays(SchedulerState& scheduler);
void fence_nodes(SchedulerState& scheduler);

/// The remedy for a silent node.
std::string bring_back(const Node& node);
/// For a service that no node can take.
Hold hold_for(SchedulerState& scheduler, const Obstacle& obstacle);
void record_holds(SchedulerState& scheduler);

} // namespace ocfkit::ha::manager
