// What an earlier daemon on this node may have left active.
//
// A probe that the agent refuses, or that cannot run, usually means that the resource is not installed on
// this node, and so does not run here. Suppose, though, that `web` runs on n1:
//
//   1. n1's daemon stops for an upgrade, which also removes the agent. `web` runs on.
//   2. An operator moves `web` to n2.
//   3. The new daemon's probe gives "not installed". If it took that for "stopped", n2 would start `web` too.
//
// So each unit that the last report or the manager status puts on this node is marked `may_run_unseen`. Only
// a probe with a real answer, a successful stop, a boot or the fencing of this node removes the mark.
//
// A copy of a clone starts without a word from the master, and its report may never reach the store. So the
// node itself notes the clone before that start, and the next daemon marks those units too.

#include "work.hpp"

#include <algorithm>

namespace ocfkit::ha {
namespace {

/// Whether the earlier daemon may have started the service after its last report.
bool may_have_started(const ServiceStatusRecord& record, std::string_view node, const ServiceReport& last) {
    if (record.sweep_node == node || (record.state == ServiceState::migrate && record.target == node))
        return true;
    if (record.node != node || record.state == ServiceState::stopped ||
        record.state == ServiceState::recovery)
        return false;
    // A start that is under way runs to its end whatever the record comes to say, and is reported as stopped.
    return record.state == ServiceState::started || last.uid != record.uid || last.is_active;
}

bool awaits_reprobe(const ManagerStatus* manager_status, std::string_view service, std::string_view node) {
    if (manager_status == nullptr)
        return false;
    const auto found = manager_status->reprobes.find(service);
    return found != manager_status->reprobes.end() && found->second.nodes.contains(node);
}

} // namespace

void Lrm::Work::inherit(const Report& last, const std::set<std::string>& clones) {
    static const ServiceReport stopped;
    static const ManagerStatus empty;
    const lrm::DesiredStates desired_states(*deployment, manager_status ? *manager_status : empty,
                                            settings.node);
    for (auto& [name, job] : stacks.jobs) {
        const auto reported = last.services.find(name);
        const auto& report = reported != last.services.end() ? reported->second : stopped;
        job.chore = job.chore_done = report.chore;
        if (const auto known = last.failures.find(name); known != last.failures.end()) {
            job.history = known->second;
            job.has_inherited_history = true;
        }
        const bool was_unmanaged = awaits_reprobe(manager_status.get(), name, settings.node);
        // A node that has let go of a service reports it as being probed.
        bool is_outdated = was_unmanaged && !report.is_probing;
        if (manager_status)
            if (const auto record = manager_status->services.find(name);
                record != manager_status->services.end())
                is_outdated = may_have_started(record->second, settings.node, report);
        // No record says where the copies of a clone were started, and the node's own note may be lost.
        if (job.is_clone() && !report.copy_failed)
            is_outdated = is_outdated || desired_states.of(name).max_level > Level::stopped ||
                          std::ranges::any_of(report.resources, [](const auto& resource) {
                              return resource.second != ResourceState::unknown;
                          });
        if (clones.contains(name) || (job.was_clone && !job.is_clone() && !report.copy_failed))
            is_outdated = true;
        for (auto& unit : job.units) {
            const auto found = report.resources.find(unit.resource->id);
            const auto state = found != report.resources.end() ? found->second : ResourceState::stopped;
            if (job.history.unrepaired.contains(unit.resource->id) &&
                (state == ResourceState::running || state == ResourceState::promoted))
                unit.left_failed_as = state;
            unit.may_run_unseen =
                is_outdated || state > ResourceState::stopped ||
                (state == ResourceState::unknown && (report.uid != 0 || report.is_active || was_unmanaged));
        }
    }
}

void Lrm::Work::drop_inheritance() {
    for (auto& [name, job] : stacks.jobs) {
        if (awaits_reprobe(manager_status.get(), name, settings.node)) // no session has covered it
            continue;
        for (auto& unit : job.units)
            if (!unit.has_run && std::exchange(unit.may_run_unseen, false))
                allow_another_stop(job);
    }
}

} // namespace ocfkit::ha
