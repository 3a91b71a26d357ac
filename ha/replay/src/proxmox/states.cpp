#include "proxmox/manager.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <utility>

namespace ocfkit::ha::replay::proxmox {
namespace {

using enum ServiceState;

constexpr Seconds overdue_after = 60;

ServiceState wanted(const Service& service) {
    return service.guest->requested == Requested::started ? started : request_stop;
}

bool is_disabled(const Service& service) {
    return service.guest->requested == Requested::disabled;
}

} // namespace

/// `node` is the target of a move, or else the record's new node.
void Manager::change(Service& service, ServiceState state, std::string_view reason, std::string node) {
    auto& record = *service.record;
    const auto before = record.state;
    const bool moves = state == migrate || state == relocate || state == request_start_balance;
    record = {.state = state,
              .node = moves || node.empty() ? record.node : node,
              .uid = ++status_.last_uid,
              .target = moves ? std::move(node) : "",
              .failed_nodes = record.failed_nodes,
              .maintenance_node = record.maintenance_node};
    cluster_.extend_path(service.id, record.node);
    log(service.id,
        fmt::format("{} -> {} {}: {}", name_of(before), name_of(state),
                    moves ? fmt::format("from {} to {}", record.node, record.target) : "on " + record.node,
                    reason));
    service.is_measured = false;
    has_changed_ = true;
}

/// The result under the record's present uid, if any.
ServiceReport Manager::report_on(const Service& service) const {
    const auto& results = cluster_.report_of(service.record->node).services;
    const auto found = results.find(service.id);
    return found != results.end() && found->second.uid == service.record->uid ? found->second
                                                                              : ServiceReport{};
}

bool Manager::fence_if_overdue(Service& service) {
    const auto& node = service.record->node;
    if (state_of(node) == NodeState::online)
        return false;
    cluster_.recorded_nodes.insert(node);
    if (silence_of(node) < overdue_after)
        return false;
    change(service, fence, "its node is silent");
    return true;
}

/// Whether the state changed.
bool Manager::take_pending(Service& service) {
    const auto order = std::exchange(service.record->pending, std::nullopt);
    if (!order || (order->target.empty() && !service.is_in(started)))
        return false;
    if (order->target.empty()) {
        service.guest->requested = Requested::stopped;
        change(service, request_stop, "a stop was ordered");
    } else if (is_online(order->target) && order->target != service.record->node) {
        change(service, order->live ? migrate : relocate, "a move was ordered", order->target);
    } else {
        log(service.id, fmt::format("the move is dropped: {} cannot take it", order->target));
        return false;
    }
    return true;
}

void Manager::step_stopped(Service& service) {
    cluster_.extend_path(service.id, service.record->node = service.guest->owner);
    if (take_pending(service) || is_disabled(service))
        return;
    if (state_of(service.record->node) != NodeState::maintenance && fence_if_overdue(service))
        return;
    if (wanted(service) == started)
        change(service, request_start, "it is requested to run");
}

/// `failure` is empty unless the service has just failed to start.
void Manager::keep_placed(Service& service, const std::string& failure) {
    auto& record = *service.record;
    if (const auto node = select(service, failure.empty() ? Preference::stay : Preference::next);
        !node.empty() && node != record.node) {
        const auto reason = failure.empty() ? why_move(service, node) : failure;
        if (record.maintenance_node != record.node)
            record.maintenance_node.clear();
        return change(service, is_vm(service.id) ? migrate : relocate, reason, node);
    }
    if (!failure.empty())
        log(service.id, failure + "; no other node can take it, so it is tried again");
    if (record.maintenance_node == record.node && state_of(record.node) == NodeState::online)
        record.maintenance_node.clear();
    // The LRM looks at a service once for each uid.
    if (report_on(service).result != Result::none)
        record.uid = ++status_.last_uid;
}

void Manager::step_started(Service& service) {
    auto& record = *service.record;
    if (const auto state = state_of(record.node); state != NodeState::online) {
        fence_if_overdue(service);
        if (state != NodeState::maintenance)
            return;
        record.maintenance_node = record.node;
    }
    if (wanted(service) != started)
        return change(service, request_stop,
                      fmt::format("it is to be {}", name_of(service.guest->requested)));
    if (record.pending) {
        take_pending(service);
        return;
    }
    const auto report = report_on(service);
    auto& tried = record.failed_nodes;
    if (report.result == Result::success) {
        if (!std::exchange(record.running, true))
            log(service.id, "runs on " + record.node +
                                (tried.empty() ? "" : ", after it failed on " + join(tried, ", ")));
        tried.clear();
    }
    if (report.result == Result::success || report.result == Result::none)
        return keep_placed(service, {});
    tried.push_back(record.node);
    record.running = false;
    const auto failure = fmt::format("it failed on {} ({})", record.node, report.detail);
    if (report.result == Result::failed && std::ssize(tried) <= service.guest->max_relocate)
        return keep_placed(service, failure);
    const auto why = report.result == Result::failed
                         ? fmt::format("max_relocate = {} is used up", service.guest->max_relocate)
                         : "can run on no node";
    change(service, error, fmt::format("{}, and {}; tried {}", failure, why, join(tried, ", ")));
}

void Manager::step_move(Service& service) {
    const auto& record = *service.record;
    const auto report = report_on(service);
    if (report.result == Result::none)
        fence_if_overdue(service);
    else if (report.result == Result::success)
        change(service, wanted(service), "it has moved from " + record.node, record.target);
    else if (report.result == Result::ignored)
        change(service, wanted(service), "it already runs, so it stays");
    else
        change(service, report.result == Result::failed ? wanted(service) : error,
               fmt::format("the move to {} failed ({})", record.target, report.detail));
}

void Manager::step_recovery(Service& service) {
    if (const auto node = select(service, Preference::best); !node.empty()) {
        service.guest->owner = node;
        clear_stale_lock(*service.guest);
        change(service, wanted(service), "recovered from " + service.record->node, node);
    } else if (is_disabled(service)) {
        service.record->failed_nodes.clear();
        change(service, stopped, "it is disabled, and no node can take it");
    }
}

void Manager::step(Service& service) {
    auto& record = *service.record;
    switch (record.state) {
    case request_start:
        if (cluster_.scenario.scheduling.rebalance_on_start)
            if (const auto node = select(service, Preference::best); !node.empty() && node != record.node)
                return change(service, request_start_balance, "that node is the better one to start on",
                              node);
        return change(service, started, "it is requested to run");
    case request_stop:
        if (const auto report = report_on(service); report.result == Result::success)
            change(service, stopped, "its node has stopped it");
        else if (report.result != Result::none)
            change(service, error, fmt::format("it could not be stopped ({})", report.detail));
        else
            fence_if_overdue(service);
        return;
    case freeze:
        if (cluster_.report_of(record.node).mode == Mode::active)
            change(service, wanted(service), "its node is at work again");
        return;
    case error:
        if (is_disabled(service)) {
            record.failed_nodes.clear();
            change(service, stopped, "it is disabled");
        }
        return;
    case started: return step_started(service);
    case stopped: return step_stopped(service);
    case request_start_balance:
    case migrate:
    case relocate: return step_move(service);
    case recovery: return step_recovery(service);
    case fence: return;
    }
}

} // namespace ocfkit::ha::replay::proxmox
