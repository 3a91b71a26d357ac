#pragma once

// The parts of a round, and what they share.

#include "manager/placement.hpp"

namespace ocfkit::ha::manager {

/// Drops the records that are no longer needed, keeps definitions and claims, and takes up new services.
void keep_records(Board& board);
/// After `disarm ignore`, the services may be anywhere.
void forget_locations(Board& board);
/// Whether the node is known to have nothing left of a service that needs no record any more.
bool is_rid_of(const Board& board, const Node& node, const Service& service);

/// Carries the command out, unless it is refused.
Answer obey(Board& board, const Command& command);
/// Makes the move pending for the service and its partners, unless it is refused.
Answer order_move(Board& board, Service& service, Node& target, bool live);
void rebalance(Board& board, MasterMemory& memory);

/// One step of a service that has a record.
void step(Board& board, Service& service);
void step_started(Board& board, Service& service);
/// Sends the service to `fence` if its node is overdue.
bool fence_if_overdue(Board& board, Service& service);
/// Consumes the pending command, and says whether the state changed.
bool take_pending(Board& board, Service& service);
void give_up(Board& board, Service& service, std::string reason);
void leave_error(Board& board, Service& service);
/// `what`, and the cause that the service's node gives.
std::string with_detail(const Service& service, std::string what);

void sweep(Board& board, Service& service);
void fence_nodes(Board& board);

Hold hold_for(const Service& service, const Choice& choice);
void record_holds(Board& board);

} // namespace ocfkit::ha::manager
