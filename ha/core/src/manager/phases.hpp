#pragma once

// The parts of a round, and what they share.

#include "manager/placement.hpp"

namespace ocfkit::ha::manager {

/// Drops the records that are no longer needed, keeps definitions and identity keys, and takes up new
/// services.
void keep_records(SchedulerState& scheduler);
/// After `disarm ignore`, the services may be anywhere.
void forget_locations(SchedulerState& scheduler);
/// Whether the node is known to have nothing left of a service that needs no record any more.
bool has_nothing_left_of(const SchedulerState& scheduler, const Node& node, const Service& service);

/// Carries the command out, unless it is refused.
Answer execute_command(SchedulerState& scheduler, const Command& command);
/// Makes the move pending for the service and its partners, unless it is refused.
Answer order_move(SchedulerState& scheduler, Service& service, Node& target, bool live);
void rebalance(SchedulerState& scheduler, MasterMemory& memory);

/// One step of a service that has a record.
void step(SchedulerState& scheduler, Service& service);
void step_started(SchedulerState& scheduler, Service& service);
/// Sends the service to `fence` if its node is overdue.
bool fence_if_overdue(SchedulerState& scheduler, Service& service);
/// Consumes the pending command, and says whether the state changed.
bool take_pending(SchedulerState& scheduler, Service& service);
void enter_error(SchedulerState& scheduler, Service& service, std::string reason);
void leave_error(SchedulerState& scheduler, Service& service);
/// `what`, and the cause that the service's node gives.
std::string with_detail(const Service& service, std::string what);

void sweep(SchedulerState& scheduler, Service& service);
void fence_nodes(SchedulerState& scheduler);

/// For a service that no node can take.
Hold hold_for(SchedulerState& scheduler, const Obstacle& obstacle);
void record_holds(SchedulerState& scheduler);

} // namespace ocfkit::ha::manager
