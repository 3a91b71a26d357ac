// The step of a started service: the failure policy, and the moves that the rules call for.

#include "manager/copies.hpp"
#include "manager/filters.hpp"
#include "manager/phases.hpp"
#include "manager/requirements.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace ocfkit::ha::manager {
namespace {

using enum ServiceState;

bool has_tried(const Service& service, const Node& node) {
    return std::ranges::count(service.record->failed_nodes, node.name) > 0;
}

void set_running(SchedulerState& scheduler, Service& service, bool runs) {
    if (std::exchange(service.record->running, runs) != runs)
        scheduler.recount(service);
}

void begin_move(SchedulerState& scheduler, Service& service, Node& target, std::string reason) {
    auto& record = *service.record;
    if (record.maintenance_node != record.node)
        record.maintenance_node.clear();
    // A live move that failed once is not repeated, and what keeps failing gets a fresh start.
    const bool is_live = service.definition->moves_live && record.running && !has_tried(service, target) &&
                         !service.node->failures_of(service.name).should_leave;
    scheduler.change(service, is_live ? migrate : relocate, std::move(reason), &target);
}

void move_with_partners(SchedulerState& scheduler, Service& service, Node& target, std::string reason) {
    begin_move(scheduler, service, target, std::move(reason));
    if (service.group == nullptr)
        return;
    for (auto* partner : service.group->members)
        if (partner->is_in(started) && partner->should_run() && partner->node != &target &&
            partner->node->is_present() && partner->record->sweep_node.empty() &&
            !partner->node->failures_of(partner->name).is_halted) {
            if (partner->node->state == NodeState::maintenance)
                partner->record->maintenance_node = partner->node->name;
            begin_move(scheduler, *partner, target, fmt::format("it stays together with {}", service.name));
        }
}

std::string why_move(SchedulerState& scheduler, const Service& service, const Node& target) {
    const auto& here = *service.node;
    if (here.state == NodeState::maintenance)
        return "its node is in maintenance";
    if (!here.is_configured || !here.index)
        return "its node is leaving the cluster";
    if (service.record->maintenance_node == target.name)
        return "it returns after maintenance";
    if (const auto* resource = banned_on(scheduler, service, here))
        return resource->id + " is banned from its node";
    if (const auto& failures = here.failures_of(service.name); failures.should_leave)
        return failures.recent > 1
                   ? fmt::format("it has failed {} times within {} on its node", failures.recent,
                                 format_duration(service.definition->failure_window))
                   : "it has failed on its node";
    if (service.priority_on(here) < service.priority_on(target))
        return fmt::format("rule {} {}", service.node_rule->id,
                           service.priority_on(here) ? "prefers that node" : "forbids its node");
    for (const auto* apart_partner : service.apart_partners())
        if (apart_partner->allocation.node == &here || apart_partner->allocation.target == &here)
            return fmt::format("it is kept apart from {}", apart_partner->name);
    const auto requirements = requirements_of(scheduler, service);
    if (const auto& clones = requirements.clones[*here.index]; clones.missing != nullptr)
        return fmt::format("{} has no copy on its node", clones.missing->name);
    else if (clones.stale)
        return fmt::format("the copy of {} on its node may lack writes", clones.stale->subject);
    else if (clones.score <= 0)
        return fmt::format("the copy of {} on its node cannot be promoted", requirements.promotable->name);
    return has_tried(service, here) ? "it has failed on its node" : "it joins its partners";
}

/// The tried nodes are kept while they matter: until its partners run too, and for as long as it would
/// otherwise be sent straight back.
void forget_tried_nodes(SchedulerState& scheduler, Service& service) {
    auto& tried = service.record->failed_nodes;
    if (tried.empty() || (service.group != nullptr && service.group->group_allocation.waiting > 0))
        return;
    std::erase_if(tried, [&](const std::string& name) { return !scheduler.node(name).index; });
    if (const auto* node = select(scheduler, service, Preference::afresh).node;
        node == nullptr || node == service.node)
        tried.clear();
    scheduler.recount(service);
}

void take_success(SchedulerState& scheduler, Service& service) {
    const auto& record = *service.record;
    if (!record.running) {
        const auto origin = scheduler.origins.extract(service.name);
        scheduler.log(LogEntry::Level::info, service.name,
                      record.failed_nodes.empty() ? fmt::format("runs on {}", record.node)
                                                  : fmt::format("runs on {}, after it failed on {}",
                                                                record.node, join(record.failed_nodes, ", ")),
                      {Milestone::Kind::running, record.node, origin ? origin.mapped() : ""});
    }
    set_running(scheduler, service, true);
    forget_tried_nodes(scheduler, service);
}

void remain(SchedulerState& scheduler, Service& service) {
    auto& record = *service.record;
    if (record.maintenance_node == record.node && service.node->state == NodeState::online) {
        record.maintenance_node.clear();
        scheduler.recount(service);
    }
}

/// A node that the service or a partner has left only for failing often, and that can still take it.
Node* left_by_choice(SchedulerState& scheduler, const Service& service) {
    const auto members = requirements_of(scheduler, service).members;
    for (auto* node : scheduler.online) {
        const auto has_left = [&](const Service* member) {
            return node->failures_of(member->name).should_leave;
        };
        const auto was_given_up = [&](const Service* member) {
            return member->record != nullptr && has_tried(*member, *node);
        };
        if (scheduler.accepts(*node) && std::ranges::any_of(members, has_left) &&
            std::ranges::none_of(members, was_given_up) && !obstacle_on(scheduler, service, *node))
            return node;
    }
    return nullptr;
}

void take_failure(SchedulerState& scheduler, Service& service, Result result) {
    auto& record = *service.record;
    // What ran has used up its repairs here. To start it here again would never end.
    const bool had_run = record.running;
    if (had_run)
        record.failed_nodes.clear();
    record.failed_nodes.push_back(record.node);
    record.running = false;
    scheduler.recount(service);

    const auto failure = with_detail(service, fmt::format("it failed on {}", record.node));
    const auto end = [&](std::string_view why) {
        enter_error(scheduler, service,
                    fmt::format("{}, and {}; tried {}", failure, why, join(record.failed_nodes, ", ")));
    };
    if (result == Result::stuck)
        return end("could not be stopped");
    if (service.node->failures_of(service.name).is_halted)
        return end("on_fail says to stop it");
    if (result == Result::fatal || std::ssize(record.failed_nodes) > service.definition->max_relocate) {
        // `max_failures` must not cost a service that ran.
        if (auto* node = had_run ? nullptr : left_by_choice(scheduler, service))
            return move_with_partners(scheduler, service, *node, failure);
        return end(result == Result::fatal
                       ? "can run on no node"
                       : fmt::format("max_relocate = {} is used up", service.definition->max_relocate));
    }
    if (auto* node = select(scheduler, service, Preference::next).node;
        node != nullptr && node != service.node)
        return move_with_partners(scheduler, service, *node, failure);
    if (had_run || result == Result::failed_hard)
        return end("no other node can take it");
    scheduler.log(LogEntry::Level::warning, service.name,
                  failure + "; no other node can take it, so it is tried again");
    remain(scheduler, service);
    scheduler.renew_uid(service);
}

/// For a service that no node can take: why it cannot stay where it is either. Empty if it can.
std::string why_must_stop(SchedulerState& scheduler, const Service& service) {
    const auto& here = *service.node;
    if (!service.priority_on(here))
        return fmt::format("rule {} forbids its node, and no other can take it", service.node_rule->id);
    if (const auto* resource = banned_on(scheduler, service, here); resource != nullptr)
        return resource->id + " is banned from its node, and no other can take it";
    if (const auto& report = here.report_on(service.name); service.is_promotable() && report.copy_runs &&
                                                           !report.is_active && !report.is_probing &&
                                                           promotion_score(scheduler, service, here) <= 0)
        return "no copy can be promoted";
    if (service.is_promotable() && stale_copy(scheduler, service, here))
        return "its copy there may lack writes";
    return {};
}

/// Of two `apart` partners on one node, the one that may stay makes way if the other has nowhere to go.
Node* way_out(SchedulerState& scheduler, const Service& service) {
    const auto is_cornered = [&](const Service* partner) {
        return partner->node == service.node && partner->is_in(started) && partner->should_run() &&
               select(scheduler, *partner, Preference::stay).node == nullptr;
    };
    if (std::ranges::none_of(service.apart_partners(), is_cornered))
        return service.node;
    const auto others = refuges(scheduler, service);
    return others.empty() ? service.node : others.front();
}

/// A service leaves a node for its attributes only when another has been the better one for `dampen`.
void follow_attributes(SchedulerState& scheduler, Service& service) {
    const AttributeTest* missed = nullptr;
    for (const auto* tests : {&service.definition->required, &service.definition->preferred})
        for (const auto& test : *tests)
            if (!service.node->meets(test) && (missed == nullptr || test.dampen < missed->dampen))
                missed = &test;
    if (missed == nullptr)
        return;
    auto* node = select(scheduler, service, Preference::strictly).node;
    if (node != nullptr && node != service.node &&
        scheduler.has_lasted("attributes " + service.name, missed->dampen))
        move_with_partners(
            scheduler, service, *node,
            fmt::format("its node does not meet {}, of rule {}", missed->text(), missed->rule));
}

/// It could not start on another node either, and would take along partners that run.
bool would_move_in_vain(SchedulerState& scheduler, const Service& service) {
    const auto may_run = [&](const Service* member) {
        return member->is_in(started) && member->should_run() && !depends_on_error(scheduler, *member);
    };
    return service.group != nullptr && scheduler.accepts(*service.node) &&
           !service.node->report_on(service.name).is_active && depends_on_error(scheduler, service) &&
           std::ranges::any_of(service.group->members, may_run);
}

void keep_placed(SchedulerState& scheduler, Service& service) {
    auto* node = select(scheduler, service, Preference::stay).node;
    if (node == service.node)
        node = way_out(scheduler, service);
    else if (node != nullptr && would_move_in_vain(scheduler, service))
        return remain(scheduler, service);
    if (node != nullptr && node != service.node)
        return move_with_partners(scheduler, service, *node, why_move(scheduler, service, *node));
    remain(scheduler, service);
    if (node != nullptr)
        follow_attributes(scheduler, service);
    else if (auto reason = why_must_stop(scheduler, service); !reason.empty())
        scheduler.change(service, request_stop, std::move(reason));
}

/// Whether the step goes on.
bool check_node(SchedulerState& scheduler, Service& service) {
    auto& node = *service.node;
    if (node.state == NodeState::online)
        return true;
    const bool is_fenced = fence_if_overdue(scheduler, service);
    if (node.state == NodeState::maintenance)
        service.record->maintenance_node = node.name;
    if (!is_fenced && !node.is_present())
        set_running(scheduler, service, false);
    return !is_fenced && node.is_present();
}

} // namespace

void step_started(SchedulerState& scheduler, Service& service) {
    if (!check_node(scheduler, service))
        return;
    if (!service.should_run())
        return scheduler.change(service, request_stop,
                                fmt::format("it is to be {}", name_of(service.requested)));
    const bool is_halted = service.node->failures_of(service.name).is_halted;
    if (service.record->pending && !is_halted) {
        take_pending(scheduler, service);
        return;
    }
    const auto result = SchedulerState::result_on(*service.node, service);
    const bool has_failed = result == Result::failed || result == Result::failed_hard ||
                            result == Result::fatal || result == Result::stuck;
    if (result == Result::success)
        take_success(scheduler, service);
    else if (!has_failed)
        set_running(scheduler, service, false);
    if (!service.record->sweep_node.empty())
        return;
    if (has_failed)
        take_failure(scheduler, service, result);
    else if (!is_halted)
        keep_placed(scheduler, service);
}

} // namespace ocfkit::ha::manager
