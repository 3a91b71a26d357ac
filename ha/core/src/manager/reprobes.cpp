// What is not managed is not fenced, so it starts again only when every node that may have it has answered.
//
// A node that is cut off leaves an ignored service running, and disarms its watchdog. Its reports cannot tell
// the master so, since the last of them may be older than anything that matters:
//
//   1. The master starts `web` on n2. n2 reads that, and starts it. Its report is lost.
//   2. `web` is ignored. n2 reads that too, and is cut off. It stops all else, and is found down.
//   3. `web` is to be started. No report says that it is active, and it would start on n3.
//
// So the transaction of step 2 stores a Reprobe, which lists the nodes that may have the service. No node
// lets go of a service before it has read that. In step 3 the Reprobe gets a uid. A node echoes it after a
// fresh probe, and for an active service only under its watchdog. Views never go back, so from then on
// fencing covers the service there. A silent node leaves the list only by `confirm-down`.

#include "manager/phases.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ocfkit::ha::manager {
namespace {

/// A node that was silent before a service was left alone has stopped it, or never had it.
void list_nodes(SchedulerState& scheduler, const Service& service, Reprobe& reprobe) {
    reprobe.uid = 0;
    add_keys(reprobe.identity_keys, identity_keys_of(scheduler, service));
    for (const auto& [name, node] : scheduler.nodes)
        if (scheduler.input.nodes.contains(name) && !node.is_down() &&
            (!node.facts->is_overdue || node.mode == Mode::disarm))
            reprobe.nodes.insert(name);
}

const ServiceReport* last_report_on(const Node& node, std::string_view service) {
    if (!node.facts->report)
        return nullptr;
    const auto found = node.facts->report->services.find(service);
    return found != node.facts->report->services.end() ? &found->second : nullptr;
}

bool was_active_on(const Node& node, std::string_view service) {
    const auto* report = last_report_on(node, service);
    return report != nullptr && report->is_active;
}

Reprobe& open_reprobe(SchedulerState& scheduler, const Service& service) {
    const auto [entry, is_new] = scheduler.manager_status().reprobes.try_emplace(service.name);
    for (const auto& [name, node] : scheduler.nodes) {
        if (!is_new || !was_active_on(node, service.name) || node.is_confirmed_down)
            continue;
        // Release 0.1.0 kept no list. There, a node that has let go reports the service as being probed.
        const auto& report = *last_report_on(node, service.name);
        if (!node.is_down() || (service.record == nullptr && report.uid == 0 && report.is_probing))
            entry->second.nodes.insert(name);
    }
    list_nodes(scheduler, service, entry->second);
    return entry->second;
}

/// Whether a node that has answered runs all of it. To adopt that starts nothing.
bool is_found_whole(const SchedulerState& scheduler, const Service& service, const Reprobe& reprobe) {
    return std::ranges::any_of(scheduler.nodes, [&](const auto& entry) {
        const auto& report = entry.second.report_on(service.name);
        return entry.second.is_present() && !reprobe.nodes.contains(entry.first) && report.is_active &&
               !report.is_probing && std::ranges::all_of(report.resources, [](const auto& resource) {
                   return resource.second == ResourceState::running ||
                          resource.second == ResourceState::promoted;
               });
    });
}

void collect_answers(SchedulerState& scheduler, const Service& service, Reprobe& reprobe) {
    if (reprobe.uid == 0)
        reprobe.uid = ++scheduler.manager_status().last_uid;
    std::erase_if(reprobe.nodes, [&](const std::string& name) {
        const auto& node = scheduler.node(name);
        const auto& report = node.report_on(service.name);
        return (reprobe.sender.empty() || reprobe.sender == name) && report.uid == reprobe.uid &&
               report.result == Result::success && has_no_leftovers(scheduler, node, service.name);
    });
    if (!reprobe.sender.empty() && !reprobe.nodes.contains(reprobe.sender)) {
        reprobe.sender.clear();
        reprobe.uid = ++scheduler.manager_status().last_uid;
    }
    if (is_found_whole(scheduler, service, reprobe))
        std::erase_if(reprobe.nodes, [&](const std::string& name) {
            const auto& node = scheduler.node(name);
            return !node.facts->is_member && !was_active_on(node, service.name);
        });
}

} // namespace

bool has_no_leftovers(const SchedulerState& scheduler, const Node& node, std::string_view service) {
    return scheduler.is_up_to_date(node) && !node.report_on(service).has_leftovers;
}

void let_go(SchedulerState& scheduler, Service& service, std::string_view reason) {
    auto& reprobe = open_reprobe(scheduler, service);
    const auto& record = *service.record;
    add_keys(reprobe.identity_keys, {record.identity_keys.begin(), record.identity_keys.end()});
    for (const auto& name : {record.node, record.target, record.sweep_node}) {
        if (name.empty())
            continue;
        if (const auto& node = scheduler.node(name); node.is_down())
            scheduler.rely_on_down(node);
        else
            reprobe.nodes.insert(name);
    }
    if (service.is_in(ServiceState::migrate) || !record.sweep_node.empty())
        reprobe.sender = record.node;
    scheduler.drop_record(service, reason);
}

void note_ignored(SchedulerState& scheduler) {
    for (const auto& service : scheduler.services)
        if (service.record == nullptr && service.requested == Requested::ignored)
            open_reprobe(scheduler, service);
}

void recover_reprobes(SchedulerState& scheduler) {
    note_ignored(scheduler);
    for (const auto& [name, hold] : scheduler.manager_status().holds)
        if (const auto* service = scheduler.find(name); hold.cause == Hold::Cause::no_fencing &&
                                                        service != nullptr && service->record == nullptr &&
                                                        !scheduler.manager_status().reprobes.contains(name))
            open_reprobe(scheduler, *service);
}

void collect_reprobes(SchedulerState& scheduler) {
    auto& reprobes = scheduler.manager_status().reprobes;
    for (auto entry = reprobes.begin(); entry != reprobes.end();) {
        auto& [name, reprobe] = *entry;
        const auto* service = scheduler.find(name);
        const bool is_deleted = service == nullptr || service->definition == nullptr;
        const bool is_ignored = !is_deleted && service->requested == Requested::ignored;
        std::erase_if(reprobe.nodes, [&, deleted = name](const std::string& listed) {
            const auto& node = scheduler.node(listed);
            // Any other name in the store of a lone node is an earlier name of that node.
            return (scheduler.deployment.nodes.empty() && !node.is_configured) ||
                   (is_deleted && has_no_leftovers(scheduler, node, deleted));
        });
        if (!is_deleted && !is_ignored)
            collect_answers(scheduler, *service, reprobe);
        entry = reprobe.nodes.empty() && !is_ignored ? reprobes.erase(entry) : std::next(entry);
    }
}

std::optional<Hold> hold_for_reprobe(SchedulerState& scheduler, const Service& service) {
    const auto found = scheduler.manager_status().reprobes.find(service.name);
    if (found == scheduler.manager_status().reprobes.end())
        return std::nullopt;
    for (const auto& name : found->second.nodes)
        if (const auto& node = scheduler.node(name); !node.facts->is_member)
            return Hold{Hold::Cause::no_fencing,
                        fmt::format("it was not managed, so it may be active on {}, which is silent", name),
                        bring_back(node)};
    for (const auto& name : found->second.nodes)
        if (const auto& report = scheduler.node(name).report_on(service.name); report.has_leftovers)
            return Hold{Hold::Cause::resource_in_use,
                        fmt::format("an earlier definition of it may still be active on {}", name),
                        "wait until it is stopped there; see `ocf-ha events`"};
    return Hold{Hold::Cause::probing, "the nodes are looking whether it is already active",
                "wait; see `ocf-ha status`"};
}

std::vector<std::string> unmanaged_on(const ManagerStatus& manager_status, const Node& node) {
    std::vector<std::string> names;
    for (const auto& [name, reprobe] : manager_status.reprobes)
        if (reprobe.nodes.contains(node.name))
            names.push_back(name);
    return names;
}

} // namespace ocfkit::ha::manager
