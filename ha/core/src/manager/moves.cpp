// Moves that are ordered, by an operator or by the rebalancer.

#include "manager/filters.hpp"
#include "manager/phases.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ocfkit::ha::manager {
namespace {

using enum ServiceState;

const std::string& destination_of(const Service& service) {
    const auto& record = *service.record;
    if (record.pending)
        return record.pending->target;
    return service.has_target() ? record.target : record.node;
}

std::vector<Service*> followers_of(const Service& service, const Node& target) {
    std::vector<Service*> followers;
    if (service.group == nullptr)
        return followers;
    for (auto* partner : service.group->members)
        if (partner != &service && partner->record != nullptr && destination_of(*partner) != target.name &&
            !partner->is_in(error) && !partner->is_in(request_stop))
            followers.push_back(partner);
    return followers;
}

std::string why_not_movable(const Service& service) {
    if (service.is_in(error))
        return fmt::format("{0} is in error; run `ocf-ha cleanup {0}` first", service.name);
    if (!service.is_in(started) && !service.is_in(stopped))
        return fmt::format("{} is in the state {}; try again when that has ended", service.name,
                           name_of(service.record->state));
    if (!service.node->is_present())
        return fmt::format("{} is on {}, which is silent", service.name, service.node->name);
    if (!service.record->sweep_node.empty())
        return fmt::format("{} may have left a part of itself on {}; try again when that is stopped",
                           service.name, service.record->sweep_node);
    return {};
}

std::string why_unfit(const Service& service, const Node& target, const Obstacle& obstacle) {
    using Cause = Obstacle::Cause;
    switch (obstacle.cause) {
    case Cause::strict_rule:
        return fmt::format("the strict rule {} forbids {} on {}", obstacle.subject, service.name,
                           target.name);
    case Cause::clone_missing:
        return fmt::format("{} cannot run a copy of {}, which is needed", target.name, obstacle.subject);
    case Cause::copies_starting:
    case Cause::copy_not_running:
    case Cause::no_promotion_score:
        return fmt::format("{} has no promotable copy of {}", target.name, obstacle.subject);
    case Cause::copy_behind:
    case Cause::copy_in_doubt:
        return fmt::format("{} cannot take {}: {}; --force gives up the writes that it lacks", target.name,
                           service.name, describe(obstacle));
    default: return fmt::format("{} cannot take {}: {}", target.name, service.name, describe(obstacle));
    }
}

std::vector<std::string> objections(SchedulerState& scheduler, const Service& service, Node& target) {
    if (service.node == &target)
        return {fmt::format("{} is already on {}", service.name, target.name)};
    if (!scheduler.accepts(target))
        return {fmt::format("{} takes no services now: its state is {}, and its mode {}", target.name,
                            name_of(target.state), name_of(target.mode))};
    std::vector<std::string> lines;
    auto obstacle = obstacle_on(scheduler, service, target);
    // Unlike the filters, this counts a partner that is stopped: an operator can move that one first.
    for (const auto* partner : service.apart_partners())
        if (partner->record != nullptr &&
            (partner->node == &target || partner->record->target == target.name ||
             destination_of(*partner) == target.name)) {
            lines.push_back(fmt::format("{} is {} {}, and is kept apart from {}{}", partner->name,
                                        partner->node == &target ? "on" : "on its way to", target.name,
                                        service.name, service.group != nullptr ? " and its partners" : ""));
            if (obstacle && obstacle->subject == partner->name)
                obstacle.reset();
        }
    lines.push_back(why_not_movable(service));
    for (const auto* follower : followers_of(service, target))
        lines.push_back(why_not_movable(*follower));
    if (obstacle)
        lines.push_back(why_unfit(service, target, *obstacle));
    std::erase(lines, std::string());
    return lines;
}

bool make_pending(SchedulerState& scheduler, Service& service, const Node& target, bool live) {
    auto& record = *service.record;
    live = live && service.definition->moves_live && record.running;
    record.pending = {target.name, live};
    record.failed_nodes.clear();
    scheduler.recount(service);
    return live;
}

std::string describe_move(const Service& service, const Node& target, bool live) {
    if (live)
        return fmt::format("{} moves live from {} to {}", service.name, service.node->name, target.name);
    if (service.is_in(stopped))
        return fmt::format("{} moves from {} to {}, and stays stopped", service.name, service.node->name,
                           target.name);
    return fmt::format("{} stops on {} and starts on {}", service.name, service.node->name, target.name);
}

} // namespace

Answer order_move(SchedulerState& scheduler, Service& service, Node& target, bool live) {
    if (auto lines = objections(scheduler, service, target); !lines.empty())
        return {{}, false, std::move(lines)};
    Answer answer{{}, true};
    const auto followers = followers_of(service, target);
    answer.lines.push_back(describe_move(service, target, make_pending(scheduler, service, target, live)));
    for (auto* follower : followers)
        answer.lines.push_back(
            fmt::format("{}, to stay together with {}",
                        describe_move(*follower, target, make_pending(scheduler, *follower, target, live)),
                        service.name));
    if (service.should_run())
        if (const auto* home = select(scheduler, service, Preference::stay).node;
            home != nullptr && home != &target)
            answer.lines.push_back(
                target.failures_of(service.name).should_leave
                    ? fmt::format(
                          "warning: {0} has failed on {1} lately, and will go on to {2} unless you run "
                          "`ocf-ha cleanup {0}`",
                          service.name, target.name, home->name)
                : service.priority_on(target) < service.priority_on(*home)
                    ? fmt::format("warning: failback will bring {} back to {}, which rule {} prefers; set "
                                  "failback = false to keep it away",
                                  service.name, home->name, service.node_rule->id)
                    : fmt::format("warning: {} will go on to {}", service.name, home->name));
    return answer;
}

Answer order_move_away(SchedulerState& scheduler, Service& service, bool live) {
    if (auto why = why_not_movable(service); !why.empty())
        return {{}, false, {std::move(why)}};
    if (auto* target = best_refuge(scheduler, service))
        return order_move(scheduler, service, *target, live);
    Answer answer{{}, false, {fmt::format("no other node can take {}", service.name)}};
    for (auto& [name, node] : scheduler.nodes)
        if (&node != service.node && node.is_configured)
            std::ranges::move(objections(scheduler, service, node), std::back_inserter(answer.lines));
    return answer;
}

} // namespace ocfkit::ha::manager
