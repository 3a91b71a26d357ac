// Restarts and clean-ups. The master only lists them, and the nodes do them.

#include "manager/phases.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace ocfkit::ha::manager {
namespace {

Answer refuse_chore(std::string line) {
    return {{}, false, {std::move(line)}};
}

void add_chore(SchedulerState& scheduler, Chore chore) {
    chore.uid = ++scheduler.manager_status().last_uid;
    scheduler.manager_status().chores.push_back(std::move(chore));
}

std::size_t drop_restarts(SchedulerState& scheduler, const std::string& service) {
    return std::erase_if(scheduler.manager_status().chores, [&](const Chore& chore) {
        return chore.kind == Chore::Kind::restart && chore.service == service;
    });
}

/// The places of those that are named, and of all that lies on them.
std::set<std::size_t> restarted_with(const Deployment& deployment, const Service& service,
                                     const std::string& resource) {
    std::set<std::size_t> places;
    for (std::size_t at = 0; at < deployment.resources.size(); ++at) {
        const auto& each = deployment.resources[at];
        if ((each.service == service.name && (resource.empty() || each.id == resource)) ||
            std::ranges::any_of(each.lowers,
                                [&](const auto& lower) { return places.contains(lower.resource); }))
            places.insert(at);
    }
    return places;
}

/// One that is not among the places, lies beneath one of them, and has had a bad monitor.
const DeployedResource* failed_beneath(const Deployment& deployment, const std::set<std::size_t>& places,
                                       const Node& node) {
    auto reached = places;
    const DeployedResource* lowest = nullptr;
    for (auto at = deployment.resources.size(); at-- > 0;) {
        if (!reached.contains(at))
            continue;
        const auto& resource = deployment.resources[at];
        for (const auto& lower : resource.lowers)
            reached.insert(lower.resource);
        if (!places.contains(at) && node.failures_of(resource.service).unrepaired.contains(resource.id))
            lowest = &resource;
    }
    return lowest;
}

/// The promoted copy comes last.
std::vector<const Node*> nodes_to_restart_on(const SchedulerState& scheduler, const Service& service) {
    std::vector<const Node*> nodes;
    for (const auto& [name, node] : scheduler.nodes)
        if (node.is_present() && &node != service.node && node.report_on(service.name).copy_runs)
            nodes.push_back(&node);
    if (service.is_in(ServiceState::started) && service.node->is_present() &&
        service.node->report_on(service.name).is_active)
        nodes.push_back(service.node);
    return nodes;
}

bool is_moot(SchedulerState& scheduler, const Chore& chore, const Node& node) {
    if (!node.is_present())
        return true;
    if (chore.kind == Chore::Kind::cleanup)
        return !scheduler.deployment.services.contains(chore.service) &&
               node.report_on(chore.service) == ServiceReport{};
    const auto* service = scheduler.find(chore.service);
    return service == nullptr || service->requested != Requested::started ||
           (service->definition->kind == ServiceKind::single &&
            (!service->is_in(ServiceState::started) || service->node != &node));
}

} // namespace

Answer order_restart(SchedulerState& scheduler, const Service& service, const std::string& resource) {
    const auto places = restarted_with(scheduler.deployment, service, resource);
    if (places.empty())
        return refuse_chore(fmt::format("there is no resource {}", resource));
    if (service.is_in(ServiceState::error))
        return refuse_chore(fmt::format("{0} is in error; run `ocf-ha cleanup {0}`", service.name));
    if (service.requested != Requested::started)
        return refuse_chore(
            fmt::format("{0} is {1}; run `ocf-ha start {0}`", service.name, name_of(service.requested)));
    const auto nodes = nodes_to_restart_on(scheduler, service);
    if (nodes.empty())
        return refuse_chore(fmt::format("{0} does not run; see `ocf-ha explain {0}`", service.name));
    if (std::ranges::count(scheduler.manager_status().chores, service.name, &Chore::service) > 0)
        return refuse_chore(fmt::format("a restart or a clean-up of {0} is under way; wait for it, or call a "
                                        "restart off with `ocf-ha cleanup {0}`",
                                        service.name));
    for (const auto* node : nodes)
        if (const auto* unwell = failed_beneath(scheduler.deployment, places, *node))
            return refuse_chore(
                fmt::format("it could not start again, since the monitor of {0} fails on {1}; run "
                            "`ocf-ha restart {0}`",
                            unwell->id, node->name));
    std::vector<std::string> above;
    for (const auto at : places) {
        const auto& upper = scheduler.deployment.resources[at];
        const auto& owner = *scheduler.find(upper.service);
        if (std::ranges::none_of(nodes,
                                 [&](const Node* node) { return node->report_on(owner.name).is_active; }))
            continue;
        if (owner.requested == Requested::ignored || owner.is_in(ServiceState::error))
            return refuse_chore(fmt::format("{} lies on it, and is {}", upper.id,
                                            owner.requested == Requested::ignored ? "ignored" : "in error"));
        if (resource.empty() ? &owner != &service : upper.id != resource)
            above.push_back(upper.id);
    }
    std::vector<std::string> names;
    for (const auto* node : nodes) {
        names.push_back(node->name);
        add_chore(scheduler, {Chore::Kind::restart, 0, service.name, resource, {node->name}});
    }
    Answer answer{{}, true};
    answer.lines.push_back(fmt::format("{} restarts on {}", resource.empty() ? service.name : resource,
                                       join(names, ", then on ")));
    if (!above.empty())
        answer.lines.push_back(fmt::format("what lies on it restarts too: {}", enumerate(above)));
    return answer;
}

Answer order_cleanup(SchedulerState& scheduler, Service& service, const Node* only) {
    if (only != nullptr && !only->is_present())
        return refuse_chore(
            fmt::format("{} is not online: its state is {}", only->name, name_of(only->state)));
    Answer answer{{}, true};
    answer.lines.push_back(fmt::format("the failures of {} are forgotten on {}", service.name,
                                       only != nullptr ? only->name : "all nodes that are online"));
    if (drop_restarts(scheduler, service.name) > 0)
        answer.lines.emplace_back("its restart is called off");
    Chore chore{.kind = Chore::Kind::cleanup, .service = service.name};
    for (const auto& [name, node] : scheduler.nodes)
        if (node.is_present() && (only == nullptr || only == &node))
            chore.nodes.insert(name);
    add_chore(scheduler, std::move(chore));
    if (service.record == nullptr)
        return answer;
    if (service.is_in(ServiceState::error) && service.requested != Requested::ignored &&
        (only == nullptr || only == service.node)) {
        leave_error(scheduler, service, "an operator has cleaned it up");
        answer.lines.emplace_back(service.should_run() ? "it leaves error, and is started again"
                                                       : "it leaves error, and is stopped");
    } else if (!service.is_in(ServiceState::error)) {
        std::erase_if(service.record->failed_nodes,
                      [&](const std::string& node) { return only == nullptr || only->name == node; });
        scheduler.recount(service);
    }
    return answer;
}

Answer order_cleanup_of_leftovers(SchedulerState& scheduler, const Command& command) {
    Chore chore{.kind = Chore::Kind::cleanup, .service = command.service};
    for (const auto& [name, node] : scheduler.nodes)
        if (node.is_present() && (command.node.empty() || command.node == name) &&
            node.report_on(command.service).has_failed_stop())
            chore.nodes.insert(name);
    if (chore.nodes.empty())
        return refuse_chore(fmt::format("there is no service {}", command.service));
    add_chore(scheduler, std::move(chore));
    return {{}, true, {fmt::format("the stop of {} is tried again", command.service)}};
}

/// If a copy does not come back, the others are left running.
void collect_chores(SchedulerState& scheduler) {
    auto& chores = scheduler.manager_status().chores;
    std::set<std::string> broken;
    for (auto& chore : chores)
        std::erase_if(chore.nodes, [&](const std::string& name) {
            const auto& node = scheduler.node(name);
            const auto& report = node.report_on(chore.service);
            const bool is_done = report.chore == chore.uid;
            if (chore.kind == Chore::Kind::restart && (is_done ? report.copy_failed : !node.is_present()))
                broken.insert(chore.service);
            return is_done || is_moot(scheduler, chore, node);
        });
    std::erase_if(chores, [](const Chore& chore) { return chore.nodes.empty(); });
    for (const auto& service : broken)
        if (drop_restarts(scheduler, service) > 0)
            scheduler.log(LogEntry::Level::warning, service,
                          "the restart of its other copies is called off, since one has not come back");
}

} // namespace ocfkit::ha::manager
