// What the master does with an operator's command, and what it answers.

#include "manager/copies.hpp"
#include "manager/phases.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace ocfkit::ha::manager {
namespace {

using Kind = Command::Kind;

Answer refuse(std::string line) {
    return {{}, false, {std::move(line)}};
}
Answer accept(std::string line) {
    return {{}, true, {std::move(line)}};
}

Answer refuse_while_disarmed() {
    return refuse("HA is disarmed; run `ocf-ha arm` first");
}

Answer no_such_node(const Command& command) {
    return refuse(fmt::format("there is no node {}", command.node));
}

Node* named_node(SchedulerState& scheduler, const Command& command) {
    const auto found = scheduler.nodes.find(command.node);
    return found == scheduler.nodes.end() ? nullptr : &found->second;
}

template <class Test>
std::vector<std::string> names_of(const SchedulerState& scheduler, Test test) {
    std::vector<std::string> names;
    for (const auto& service : scheduler.services)
        if (test(service))
            names.push_back(service.name);
    return names;
}

Answer move(SchedulerState& scheduler, Service& service, const Command& command) {
    auto* target = named_node(scheduler, command);
    if (target == nullptr && (!command.node.empty() || command.is_forced))
        return no_such_node(command);
    if (!service.is_placed())
        return refuse(fmt::format("{} is a clone, which runs on every node", service.name));
    if (scheduler.manager_status().disarm)
        return refuse_while_disarmed();
    if (command.is_forced && service.requested != Requested::ignored)
        if (auto answer = force_move(scheduler, service, *target))
            return *answer;
    if (service.record == nullptr || service.requested == Requested::ignored)
        return refuse(fmt::format("{0} is on no node; see `ocf-ha explain {0}`", service.name));
    const bool live = command.kind == Kind::migrate;
    return target != nullptr ? order_move(scheduler, service, *target, live)
                             : order_move_away(scheduler, service, live);
}

void tell_of_needs(SchedulerState& scheduler, const Service& service, std::vector<std::string>& lines) {
    if (service.requested == Requested::started) {
        for (const auto& need : service.definition->needs)
            if (const auto* needed = scheduler.find(need.service);
                needed != nullptr && needed->requested != Requested::started)
                lines.push_back(fmt::format("it needs {0}, which is {1}; run `ocf-ha start {0}`",
                                            needed->name, name_of(needed->requested)));
    } else if (service.requested != Requested::ignored) {
        const auto uppers = names_of(scheduler, [&](const Service& other) {
            return other.definition != nullptr && other.requested == Requested::started &&
                   std::ranges::count(other.definition->needs, service.name,
                                      &DeployedService::Need::service) > 0;
        });
        if (!uppers.empty())
            lines.push_back(fmt::format("what needs it stops first: {}", enumerate(uppers)));
    }
}

Answer request(SchedulerState& scheduler, Service& service, Requested requested) {
    const bool is_in_error = service.is_in(ServiceState::error);
    if (is_in_error && (requested == Requested::started || requested == Requested::stopped))
        return refuse(fmt::format("{0} is in error: {1}. Mend the cause, and run `ocf-ha cleanup {0}`",
                                  service.name, service.record->reason));
    if (service.definition != nullptr) {
        if (requested == service.definition->requested)
            scheduler.manager_status().overrides.erase(service.name);
        else
            scheduler.manager_status().overrides[service.name] = {requested, service.definition->requested};
    }
    scheduler.set_requested(service, requested);

    auto answer = accept(fmt::format("{} is to be {}", service.name, name_of(requested)));
    if (service.definition != nullptr)
        tell_of_needs(scheduler, service, answer.lines);
    if (scheduler.manager_status().disarm)
        answer.lines.emplace_back("HA is disarmed, so nothing happens until `ocf-ha arm`");
    else if (is_in_error && requested == Requested::disabled)
        leave_error(scheduler, service, "it is disabled");
    return answer;
}

Answer order_chore(SchedulerState& scheduler, Service& service, const Command& command) {
    if (scheduler.manager_status().disarm)
        return refuse_while_disarmed();
    if (command.kind == Kind::restart)
        return order_restart(scheduler, service, command.resource);
    const auto* node = named_node(scheduler, command);
    return node == nullptr && !command.node.empty() ? no_such_node(command)
                                                    : order_cleanup(scheduler, service, node);
}

Answer command_service(SchedulerState& scheduler, const Command& command) {
    auto* service = scheduler.find(command.service);
    if (service == nullptr && command.kind == Kind::cleanup)
        return order_cleanup_of_leftovers(scheduler, command);
    // These try the failed stop of a deleted service again.
    const bool retries = command.kind == Kind::cleanup ||
                         (command.kind == Kind::request && command.requested == Requested::disabled);
    if (service == nullptr || (service->definition == nullptr && !retries))
        return refuse(fmt::format("there is no service {}", command.service));
    if (command.kind == Kind::restart || command.kind == Kind::cleanup)
        return order_chore(scheduler, *service, command);
    if (command.kind != Kind::request)
        return move(scheduler, *service, command);
    return request(scheduler, *service, command.requested);
}

Answer enter_maintenance(SchedulerState& scheduler, Node& node) {
    if (scheduler.manager_status().disarm)
        return refuse_while_disarmed();
    if (scheduler.manager_status().maintenance.contains(node.name))
        return accept(fmt::format("{} is already in maintenance", node.name));
    if (node.state != NodeState::online)
        return refuse(fmt::format("{} is not online: its state is {}", node.name, name_of(node.state)));
    scheduler.manager_status().maintenance.insert(node.name);

    std::vector<std::string> leaving;
    std::vector<std::string> staying;
    for (const auto& service : scheduler.services)
        if (service.node == &node && service.is_in(ServiceState::started) && service.should_run())
            (alternatives(scheduler, service).empty() ? staying : leaving).push_back(service.name);
    auto answer = accept(fmt::format("{} enters maintenance", node.name));
    if (!leaving.empty())
        answer.lines.push_back(fmt::format("these leave it, and return afterwards: {}", enumerate(leaving)));
    if (!staying.empty())
        answer.lines.push_back(
            fmt::format("warning: these stay, as no other node can take them: {}", enumerate(staying)));
    return answer;
}

Answer leave_maintenance(SchedulerState& scheduler, const Node& node) {
    if (scheduler.manager_status().maintenance.erase(node.name) == 0)
        return accept(fmt::format("{} is not in maintenance", node.name));
    auto answer = accept(fmt::format("{} leaves maintenance", node.name));
    const auto returning = names_of(scheduler, [&](const Service& service) {
        return service.record != nullptr && service.record->maintenance_node == node.name &&
               service.node != &node;
    });
    if (!returning.empty())
        answer.lines.push_back(fmt::format("these return to it: {}", enumerate(returning)));
    return answer;
}

Answer confirm_down(SchedulerState& scheduler, Node& node) {
    if (node.facts->is_member)
        return refuse(fmt::format("{} is not down: its heartbeats arrive", node.name));
    if (!std::exchange(node.is_confirmed_down, true))
        scheduler.round.confirmed_down.push_back(node.name);
    scheduler.manager_status().fenced.insert(node.name);
    for (auto& entry : scheduler.manager_status().reprobes)
        entry.second.nodes.erase(node.name);
    auto answer = accept(fmt::format("{} counts as down", node.name));
    const auto freed = names_of(scheduler, [&](const Service& service) {
        return service.node == &node && service.should_run() && !service.is_in(ServiceState::error);
    });
    if (scheduler.manager_status().disarm)
        answer.lines.emplace_back(
            "HA is disarmed, so its services stay; confirm it again after `ocf-ha arm`");
    else if (!freed.empty())
        answer.lines.push_back(fmt::format("these are recovered on other nodes: {}", enumerate(freed)));
    return answer;
}

Answer fence_node(SchedulerState& scheduler, Node& node) {
    if (scheduler.input.is_alone || scheduler.deployment.nodes.size() < 2)
        return refuse("no other node could take over; stop the services instead");
    if (scheduler.manager_status().disarm)
        return refuse_while_disarmed();
    if (!scheduler.manager_status().nodes.contains(node.name))
        return refuse(fmt::format("the configuration does not list {}", node.name));
    scheduler.set_state(node, NodeState::fence, "an operator has asked for it");
    node.awaited_fencing = true;
    auto answer = accept(
        node.settings != nullptr && !node.settings->fence_agent.empty()
            ? fmt::format("{} is fenced: it is powered off, unless it has stopped all its resources first",
                          node.name)
            : fmt::format("{} is fenced: it stops all its resources and joins afresh, or else its watchdog "
                          "resets it",
                          node.name));
    if (!node.facts->fencing_obstacle.empty())
        answer.lines.push_back(fmt::format("warning: if it does not stop them itself, nothing else can: {}",
                                           node.facts->fencing_obstacle));
    const auto freed = names_of(scheduler, [&](const Service& service) {
        return service.node == &node && service.should_run() && !service.is_in(ServiceState::error);
    });
    if (!freed.empty())
        answer.lines.push_back(fmt::format("these are then recovered: {}", enumerate(freed)));
    return answer;
}

Answer command_node(SchedulerState& scheduler, const Command& command) {
    auto* node = named_node(scheduler, command);
    if (node == nullptr)
        return no_such_node(command);
    if (command.kind == Kind::confirm_down)
        return confirm_down(scheduler, *node);
    if (command.kind == Kind::fence)
        return fence_node(scheduler, *node);
    return command.kind == Kind::enter_maintenance ? enter_maintenance(scheduler, *node)
                                                   : leave_maintenance(scheduler, *node);
}

Answer disarm(SchedulerState& scheduler, bool freezes) {
    if (scheduler.manager_status().disarm)
        return refuse("HA is already disarmed; run `ocf-ha arm` first");
    scheduler.manager_status().disarm = Disarm{freezes};
    auto answer =
        accept(fmt::format("HA disarms when the moves and recoveries under way have ended; services {}",
                           freezes ? "are frozen where they are" : "may then be moved by hand"));
    for (auto& service : scheduler.services)
        if (service.record != nullptr && std::exchange(service.record->pending, std::nullopt)) {
            answer.lines.push_back(
                fmt::format("the move of {} has not begun, and is called off", service.name));
            scheduler.recount(service);
        }
    return answer;
}

Answer arm(SchedulerState& scheduler) {
    const auto disarm = std::exchange(scheduler.manager_status().disarm, std::nullopt);
    if (!disarm)
        return accept("HA is already armed");
    if (!disarm->freezes)
        forget_locations(scheduler);
    return accept("HA is armed");
}

Answer dispatch(SchedulerState& scheduler, const Command& command) {
    // Such a daemon could not even read the command.
    for (const auto& [name, node] : scheduler.nodes)
        if (command.kind > Kind::confirm_down && node.is_present() && node.report != nullptr &&
            node.report->is_of_first_release())
            return refuse(fmt::format(
                "{} runs release 0.1.0, which lacks this command; upgrade it first{}", name,
                command.kind == Kind::cleanup ? ", or end an error with `disable` and then `start`" : ""));
    switch (command.kind) {
    case Kind::migrate:
    case Kind::relocate:
    case Kind::restart:
    case Kind::cleanup:
    case Kind::request: return command_service(scheduler, command);
    case Kind::enter_maintenance:
    case Kind::leave_maintenance:
    case Kind::fence:
    case Kind::confirm_down: return command_node(scheduler, command);
    case Kind::disarm_freeze:
    case Kind::disarm_ignore: return disarm(scheduler, command.kind == Kind::disarm_freeze);
    case Kind::arm: return arm(scheduler);
    }
    return refuse("the command is not known");
}

} // namespace

Answer execute_command(SchedulerState& scheduler, const Command& command) {
    auto answer = dispatch(scheduler, command);
    answer.id = command.id;
    return answer;
}

} // namespace ocfkit::ha::manager
