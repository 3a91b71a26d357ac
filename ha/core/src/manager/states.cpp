// One step for each state but `started`.

#include "manager/filters.hpp"
#include "manager/phases.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ocfkit::ha::manager {
namespace {

using enum ServiceState;

ServiceState wanted(const Service& service) {
    return service.should_run() ? started : request_stop;
}

Result result_of(const Service& service) {
    return SchedulerState::result_on(*service.node, service);
}

/// A deleted service is treated as a disabled one.
bool is_disabled(const Service& service) {
    return !service.is_placed() || service.requested == Requested::disabled;
}

Preference preference_at_start(const SchedulerState& scheduler) {
    return scheduler.deployment.scheduling.rebalance_on_start ? Preference::best : Preference::stay;
}

void step_request_start(SchedulerState& scheduler, Service& service) {
    auto* node = select(scheduler, service, preference_at_start(scheduler)).node;
    if (node != nullptr && node != service.node)
        scheduler.change(service, request_start_balance, "that node is the better one to start on", node);
    else
        scheduler.change(service, started, "it is requested to run");
}

void step_request_stop(SchedulerState& scheduler, Service& service) {
    const auto result = result_of(service);
    if (result == Result::success) {
        service.record->failed_nodes.clear();
        scheduler.change(service, stopped, "its node has stopped it");
    } else if (result == Result::none || result == Result::expecting) {
        fence_if_overdue(scheduler, service);
    } else {
        enter_error(scheduler, service, with_detail(service, "it could not be stopped"));
    }
}

bool can_start(SchedulerState& scheduler, const Service& service) {
    return service.node->is_present() && service.record->sweep_node.empty() &&
           select(scheduler, service, preference_at_start(scheduler)).node != nullptr;
}

void step_stopped(SchedulerState& scheduler, Service& service) {
    if (result_of(service) == Result::stuck)
        return enter_error(scheduler, service,
                           with_detail(service, "it is active, and could not be stopped"));
    if (take_pending(scheduler, service) || is_disabled(service))
        return;
    // A node in maintenance may be switched off, and what is stopped there stays.
    const bool may_stay = service.node->state == NodeState::maintenance && !service.should_run();
    if (!may_stay && fence_if_overdue(scheduler, service))
        return;
    if (service.should_run() && can_start(scheduler, service))
        scheduler.change(service, request_start, "it is requested to run");
}

void arrive(SchedulerState& scheduler, Service& service, Node& target) {
    const bool is_live = service.is_in(migrate);
    const auto source = service.record->node;
    if (!is_live && !scheduler.accepts(target))
        return scheduler.change(service, stopped,
                                fmt::format("its target {} takes no services now", target.name));
    const bool is_switch_over = service.is_in(relocate) && service.is_promotable() &&
                                std::ranges::count(service.record->failed_nodes, source) == 0 &&
                                !service.node->failures_of(service.name).should_leave;
    scheduler.change(service, wanted(service), fmt::format("it has moved from {}", source), &target);
    if (is_live || is_switch_over)
        service.record->arrived_from = source;
}

/// The source of a live move waits for the target to report `expecting`, which it may never do.
bool is_called_off(const SchedulerState& scheduler, const Service& service, const Node& target) {
    return service.is_in(migrate) && !scheduler.accepts(target) &&
           !(target.is_present() && SchedulerState::result_on(target, service) == Result::expecting);
}

/// A stalled move does not keep `apart` partners from its target. If it went on later, it would stop a
/// service that could not start there. And a target that expects a live move would never start the partner.
bool has_lost_target(SchedulerState& scheduler, const Service& service, Node& target) {
    const auto is_there = [&](const Service* partner) {
        return partner->is_in(started) && partner->node == &target;
    };
    if (!service.is_stalled() || !service.should_run() || !scheduler.accepts(target) ||
        std::ranges::none_of(service.anti_affinity, is_there))
        return false;
    const auto obstacle = obstacle_on(scheduler, service, target);
    return obstacle && obstacle->cause == Obstacle::Cause::apart_partner;
}

void step_move(SchedulerState& scheduler, Service& service) {
    auto& target = scheduler.node(service.record->target);
    const auto failure = [&] {
        return with_detail(service, fmt::format("the move to {} failed", target.name));
    };
    switch (result_of(service)) {
    case Result::success: return arrive(scheduler, service, target);
    case Result::fatal:
    case Result::stuck: return enter_error(scheduler, service, failure());
    case Result::ignored: return scheduler.change(service, wanted(service), "it already runs, so it stays");
    case Result::failed:
    case Result::failed_hard:
        service.record->failed_nodes.push_back(target.name);
        return scheduler.change(service, wanted(service), failure());
    case Result::none:
    case Result::expecting:
        if (fence_if_overdue(scheduler, service))
            return;
        if (is_called_off(scheduler, service, target))
            scheduler.change(service, wanted(service),
                             fmt::format("its target {} takes no services now", target.name));
        else if (has_lost_target(scheduler, service, target))
            scheduler.change(
                service, wanted(service),
                fmt::format("its move could not go on, and its target {} is taken", target.name));
    }
}

void step_recovery(SchedulerState& scheduler, Service& service) {
    if (auto* node = select(scheduler, service, Preference::best).node) {
        scheduler.change(service, wanted(service), fmt::format("recovered from {}", service.record->node),
                         node);
    } else if (is_disabled(service)) {
        service.record->failed_nodes.clear();
        scheduler.change(service, stopped, "it is disabled, and no node can take it");
    }
}

void step_freeze(SchedulerState& scheduler, Service& service) {
    const auto mode = service.node->mode;
    if (service.node->is_confirmed_down || service.node->state == NodeState::fence)
        fence_if_overdue(scheduler, service);
    else if (mode != Mode::restart && mode != Mode::disarm)
        scheduler.change(service, wanted(service), "its node is at work again");
}

/// What could not be stopped is left to an operator.
bool has_expired(SchedulerState& scheduler, const Service& service) {
    const auto expiry = service.definition->error_expiry;
    return expiry.count() > 0 && service.should_run() && !service.node->report_on(service.name).is_pinned &&
           scheduler.has_lasted(fmt::format("error {}", service.record->uid), expiry);
}

/// `failed_nodes` tells two errors apart. If it names a node, the service failed while it was enabled, and
/// disabling it tries a stop. If it is empty, that stop has failed too, and is not tried again and again.
void step_error(SchedulerState& scheduler, Service& service) {
    auto& failed_nodes = service.record->failed_nodes;
    const auto& node = *service.node;
    if (!is_disabled(service)) {
        if (failed_nodes.empty())
            failed_nodes.push_back(node.name);
        if (has_expired(scheduler, service))
            leave_error(scheduler, service, "its error_expiry has passed");
    } else if (!failed_nodes.empty() ||
               (service.is_placed() && has_nothing_left_of(scheduler, node, service))) {
        leave_error(scheduler, service, "it is disabled");
    }
}

/// A deleted service is stopped, and then `keep_records` drops it.
void step_deleted(SchedulerState& scheduler, Service& service) {
    if (service.is_in(recovery) && !service.record->sweep_node.empty())
        return scheduler.change(service, request_stop, "a live move may have left a part of it there",
                                &scheduler.node(service.record->sweep_node));
    if (service.is_in(fence) || service.is_in(recovery))
        return;
    // It need not wait for a node that has stopped everything: nothing is to start there again.
    if (service.is_in(freeze) && !service.node->is_down())
        return step_freeze(scheduler, service);
    if (fence_if_overdue(scheduler, service))
        return;
    if (service.is_in(error))
        step_error(scheduler, service);
    else if (!service.is_in(request_stop))
        scheduler.change(service, request_stop, "the configuration no longer places it");
    else if (result_of(service) == Result::stuck)
        enter_error(scheduler, service, with_detail(service, "it could not be stopped"));
}

void step_by_state(SchedulerState& scheduler, Service& service) {
    switch (service.record->state) {
    case request_start: return step_request_start(scheduler, service);
    case started: return step_started(scheduler, service);
    case request_stop: return step_request_stop(scheduler, service);
    case stopped: return step_stopped(scheduler, service);
    case request_start_balance:
    case migrate:
    case relocate: return step_move(scheduler, service);
    case fence: return;
    case recovery: return step_recovery(scheduler, service);
    case freeze: return step_freeze(scheduler, service);
    case error: return step_error(scheduler, service);
    }
}

bool freeze_if_restarting(SchedulerState& scheduler, Service& service) {
    const bool freezes = service.node->mode == Mode::restart && !service.node->is_confirmed_down &&
                         service.node->state != NodeState::fence &&
                         (service.is_in(started) || service.is_in(stopped) || service.is_in(request_stop));
    if (freezes)
        scheduler.change(service, freeze, "its node's daemon is restarting");
    return freezes;
}

} // namespace

std::string with_detail(const Service& service, std::string what) {
    const auto& detail = service.node->report_on(service.name).detail;
    return detail.empty() ? std::move(what) : fmt::format("{} ({})", what, detail);
}

bool fence_if_overdue(SchedulerState& scheduler, Service& service) {
    if (!service.node->is_overdue())
        return false;
    scheduler.change(service, fence,
                     service.node->facts->is_member ? "its node is being fenced" : "its node is silent");
    return true;
}

bool take_pending(SchedulerState& scheduler, Service& service) {
    const auto move = std::exchange(service.record->pending, std::nullopt);
    if (!move)
        return false;
    auto& target = scheduler.node(move->target);
    if (!scheduler.accepts(target) || &target == service.node) {
        scheduler.log(LogEntry::Level::warning, service.name,
                      fmt::format("the move is dropped: {} cannot take it", target.name));
        scheduler.recount(service);
        return false;
    }
    scheduler.change(service, move->live ? migrate : relocate, "a move was ordered", &target);
    return true;
}

void enter_error(SchedulerState& scheduler, Service& service, std::string reason) {
    if (is_disabled(service))
        service.record->failed_nodes.clear();
    scheduler.change(service, error, std::move(reason));
}

void leave_error(SchedulerState& scheduler, Service& service, std::string reason) {
    service.record->failed_nodes.clear();
    scheduler.change(service, stopped, std::move(reason));
}

void step(SchedulerState& scheduler, Service& service) {
    sweep(scheduler, service);
    if ((service.is_placed() || !service.node->is_down()) && freeze_if_restarting(scheduler, service))
        return;
    if (service.is_placed())
        step_by_state(scheduler, service);
    else
        step_deleted(scheduler, service);
}

} // namespace ocfkit::ha::manager
