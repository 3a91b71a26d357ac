#pragma once

// What is not known to be current is not promoted.

#include "manager/scheduler_state.hpp"

namespace ocfkit::ha::manager {

/// Brings the records of the copies up to date. It is due before a round's decisions, and after them.
void track_copies(SchedulerState& scheduler);

/// Why the node's copy of a promotable service may lack writes.
std::optional<Obstacle> stale_copy(const SchedulerState& scheduler, const Service& service, const Node& node);

/// For a promotable service that only such copies could take.
Hold hold_for_stale_copies(SchedulerState& scheduler, const Service& service);

/// A move with `--force`. Nothing if no stale copy stands in its way.
std::optional<Answer> force_move(SchedulerState& scheduler, Service& service, Node& target);

/// Whether the node reports all of its copy running, and promoted as far as it can be.
bool is_promoted_on(const SchedulerState& scheduler, const Node& node, const Service& service);

} // namespace ocfkit::ha::manager
