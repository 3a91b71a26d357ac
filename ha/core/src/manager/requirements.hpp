#pragma once

// What clones and promotion scores say about where a service can run.

#include "manager/scheduler_state.hpp"

namespace ocfkit::ha::manager {

/// What the service and the other members of its colocation group ask of a node.
Requirements requirements_of(SchedulerState& scheduler, const Service& service);

/// What the service and all that it needs ask of a node, without its other partners.
Requirements own_requirements(SchedulerState& scheduler, const Service& service);

/// Whether none of the group's members that are placed on the node is active there, or has what it needs
/// there.
bool is_dead_end(SchedulerState& scheduler, const Service& service, const Node& node);

/// The lowest score of its promotable resources on the node. One that is not set counts as 0.
std::int64_t promotion_score(const SchedulerState& scheduler, const Service& service, const Node& node);

/// One of its resources that an attribute bans from the node.
const DeployedResource* banned_on(const SchedulerState& scheduler, const Service& service, const Node& node);

/// Whether it is a clone or needs one, at any depth.
bool depends_on_clone(SchedulerState& scheduler, const Service& service);
/// Whether it can run nowhere, because it, or a single service or a promoted role that it needs at any depth,
/// is in `error`.
bool depends_on_error(SchedulerState& scheduler, const Service& service);
/// Those of its group, without the members that cannot run: they, or something that they need, are in
/// `error`, are to be stopped, or lack a copy of a clone. None if it is such a member itself, or has no
/// group.
std::optional<Requirements> requirements_of_those_free_to_run(SchedulerState& scheduler,
                                                              const Service& service);

} // namespace ocfkit::ha::manager
