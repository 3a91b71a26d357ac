#include "work.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>

namespace ocfkit::ha {
namespace {

using lrm::Step;
using Peers = ByName<std::shared_ptr<const Report>>;

ResourceState state_on(const Peers& peers, const std::string& node, const DeployedResource& resource) {
    const auto peer = peers.find(node);
    if (peer == peers.end())
        return ResourceState::stopped;
    const auto service = peer->second->services.find(resource.service);
    if (service == peer->second->services.end())
        return ResourceState::stopped;
    const auto state = service->second.resources.find(resource.id);
    return state == service->second.resources.end() ? ResourceState::stopped : state->second;
}

/// The actions that lead from one state to the other. Reports can skip the states between.
std::vector<Step> steps_between(ResourceState from, ResourceState to) {
    const auto height = [](ResourceState state) {
        return state == ResourceState::promoted ? 2 : state == ResourceState::running ? 1 : 0;
    };
    std::vector<Step> steps;
    for (auto at = height(from); at < height(to); ++at)
        steps.push_back(at == 0 ? Step::start : Step::promote);
    for (auto at = height(from); at > height(to); --at)
        steps.push_back(at == 2 ? Step::demote : Step::stop);
    return steps;
}

} // namespace

/// A node that gives up its services has no time to spare.
bool Lrm::Work::is_notified(const Unit& unit) const {
    return unit.job->is_clone() && unit.resource->wants_notifications && lrm_mode == LrmMode::manage;
}

void Lrm::Work::notify_of_peers(const Peers& before) {
    if (!deployment)
        return;
    for (auto& [name, job] : stacks.jobs) {
        if (!job.is_clone())
            continue;
        for (auto& unit : job.units)
            if (is_notified(unit) && unit.is_at(Level::running))
                for (const auto& node : deployment->nodes)
                    for (const auto step : steps_between(state_on(before, node.name, *unit.resource),
                                                         state_on(peers, node.name, *unit.resource))) {
                        unit.notifications.push_back({false, step, node.name});
                        mark_dirty(job);
                    }
    }
}

/// The manager status tells of another node's promotion or demotion as that node learns of it.
void Lrm::Work::notify_of_records(const ManagerStatus& before) {
    for (auto& [name, job] : stacks.jobs) {
        if (!job.is_promotable())
            continue;
        const auto record = manager_status->services.find(name);
        const auto earlier = before.services.find(name);
        if (record == manager_status->services.end() || record->second.node == settings.node ||
            (earlier != before.services.end() && earlier->second.uid == record->second.uid))
            continue;
        const auto state = record->second.state;
        for (auto& unit : job.units) {
            if (!unit.resource->is_promotable || !is_notified(unit) || !unit.is_at(Level::running))
                continue;
            const bool is_promoted =
                state_on(peers, record->second.node, *unit.resource) == ResourceState::promoted;
            if (is_promoted ? state == ServiceState::relocate || state == ServiceState::request_stop
                            : state == ServiceState::started) {
                unit.notifications.push_back(
                    {true, is_promoted ? Step::demote : Step::promote, record->second.node});
                mark_dirty(job);
            }
        }
    }
}

void Lrm::Work::describe_copies(const Unit& unit, const lrm::Notification& notification,
                                RunAgent& action) const {
    std::vector<std::string> nodes;
    for (const auto& node : deployment->nodes)
        nodes.push_back(node.name);
    if (nodes.empty())
        nodes.push_back(settings.node);
    const auto list = [&](const std::string& name, auto belongs) {
        std::vector<std::string> hosts;
        for (const auto& node : nodes)
            if (belongs(node, node == settings.node ? unit.state : state_on(peers, node, *unit.resource)))
                hosts.push_back(node);
        // Agents tell a variable that is set from one that is not, so an empty list is a blank.
        action.meta["notify_" + name + "_uname"] = hosts.empty() ? " " : join(hosts, " ");
        action.meta["notify_" + name + "_resource"] =
            hosts.empty() ? " " : join(std::vector(hosts.size(), unit.resource->id), " ");
    };
    const auto list_by_state = [&](const std::string& name, ResourceState one, ResourceState other) {
        list(name, [&](const std::string&, ResourceState state) { return state == one || state == other; });
    };
    for (const auto step : {Step::start, Step::stop, Step::promote, Step::demote})
        list(std::string(action_of(step)), [&](const std::string& node, ResourceState) {
            return step == notification.operation && node == notification.node;
        });
    list_by_state("active", ResourceState::running, ResourceState::promoted);
    list_by_state("inactive", ResourceState::stopped, ResourceState::unknown);
    for (const auto* name : {"promoted", "master"})
        list_by_state(name, ResourceState::promoted, ResourceState::promoted);
    for (const auto* name : {"unpromoted", "slave"})
        list_by_state(name, ResourceState::running, ResourceState::running);
    action.meta["notify_all_uname"] = action.meta["notify_available_uname"] = join(nodes, " ");
    if (action.action == action_of(Step::notify)) {
        action.meta["notify_type"] = notification.is_before ? "pre" : "post";
        action.meta["notify_operation"] = action_of(notification.operation);
    }
}

} // namespace ocfkit::ha
