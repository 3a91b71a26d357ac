#include "telemetry/metrics.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/copies.hpp>
#include <ocfkit/ha/engine.hpp>

#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

using Counts = ByName<std::uint64_t>;

std::string heading(std::string_view name, std::string_view help) {
    return fmt::format("# HELP ocf_ha_{0} {1}\n# TYPE ocf_ha_{0} {2}\n", name, help,
                       name.ends_with("_total") ? "counter" : "gauge");
}

template <class Number>
std::string single(std::string_view name, std::string_view help, Number value) {
    return heading(name, help) + fmt::format("ocf_ha_{} {}\n", name, +value);
}

std::string escaped(std::string_view value) {
    return replace_all(replace_all(printable(value), "\\", "\\\\"), "\"", "\\\"");
}

std::string labelled(std::string_view name, std::string_view help, std::string_view label,
                     const Counts& counts) {
    auto text = heading(name, help);
    for (const auto& [value, count] : counts)
        text += fmt::format("ocf_ha_{}{{{}=\"{}\"}} {}\n", name, label, escaped(value), count);
    return text;
}

/// A state that nothing is in has a series too, so that an alert on it can end.
template <class State>
Counts zeros_up_to(State last) {
    Counts counts;
    for (int state = 0; state <= static_cast<int>(last); ++state)
        counts[std::string(name_of(static_cast<State>(state)))] = 0;
    return counts;
}

std::string manager_status_text(const ManagerStatus& manager_status) {
    auto services = zeros_up_to(ServiceState::error);
    for (const auto& [name, record] : manager_status.services)
        ++services[std::string(name_of(record.state))];
    auto nodes = zeros_up_to(NodeState::gone);
    for (const auto& [name, state] : manager_status.nodes)
        ++nodes[std::string(name_of(state))];
    Counts holds;
    for (const auto& [name, hold] : manager_status.holds)
        ++holds[std::string(name_of(hold.cause))];
    return labelled("services", "Services that the master places, by state.", "state", services) +
           labelled("nodes", "Nodes, by state.", "state", nodes) +
           labelled("holds", "Services that are kept from running as requested, by cause.", "cause", holds);
}

std::string replication_text(const View& view) {
    auto text = heading("copy_sync", "Whether a copy of a promotable service is in this state.");
    Counts split_brains;
    Counts warnings;
    for (const auto& [service, replication] :
         replication_in(*view.manager_status.value, scheduler_input_in(view))) {
        warnings[service] = replication.warnings.size();
        for (const auto& copy : replication.copies) {
            split_brains[service] += copy.is_split ? 1 : 0;
            for (const auto state : {Sync::in_sync, Sync::behind, Sync::unknown})
                text += fmt::format("ocf_ha_copy_sync{{service=\"{}\",node=\"{}\",state=\"{}\"}} {:d}\n",
                                    service, escaped(copy.node), name_of(state), copy.state == state);
        }
    }
    return text +
           labelled("split_copies", "Copies that are behind, and have writes of their own.", "service",
                    split_brains) +
           labelled("replication_warnings", "Warnings of status about a service's copies.", "service",
                    warnings);
}

std::uint64_t new_fencings(const ManagerStatus& before, const ManagerStatus& after) {
    std::uint64_t count = 0;
    for (const auto& [node, state] : after.nodes) {
        const auto earlier = before.nodes.find(node);
        if (state == NodeState::fence && (earlier == before.nodes.end() || earlier->second != state))
            ++count;
    }
    return count;
}

} // namespace

void Metrics::observe(const std::shared_ptr<const View>& view) {
    const std::lock_guard lock(mutex_);
    if (readings_.view && readings_.view->manager_status.value && view->manager_status.value)
        readings_.fencings +=
            new_fencings(*readings_.view->manager_status.value, *view->manager_status.value);
    readings_.view = view;
}

void Metrics::set_role(bool is_master, bool is_member) {
    const std::lock_guard lock(mutex_);
    readings_.is_master = is_master;
    readings_.is_member = is_member;
}

void Metrics::note_heartbeat(Instant now) {
    const std::lock_guard lock(mutex_);
    readings_.heartbeat = now;
}

void Metrics::count_action(const std::string& action, bool has_failed) {
    const std::lock_guard lock(mutex_);
    ++readings_.actions[action];
    readings_.failed_actions[action] += has_failed ? 1 : 0;
}

void Metrics::count_fence_agent(bool has_failed) {
    const std::lock_guard lock(mutex_);
    ++readings_.fence_agents;
    readings_.failed_fence_agents += has_failed ? 1 : 0;
}

std::string Metrics::text(Instant now) {
    std::unique_lock lock(mutex_);
    const auto read = readings_;
    lock.unlock();

    auto text = single("master", "Whether this node is the master.", read.is_master) +
                single("member", "Whether this node may run services.", read.is_member);
    if (read.heartbeat)
        text += single("heartbeat_age_seconds", "Time since this node's last heartbeat was committed.",
                       std::chrono::duration<double>(std::max(now - *read.heartbeat, Instant(0))).count());
    if (read.view && read.view->configuration.value)
        text += single("configuration_version", "The configuration that this node uses.",
                       read.view->configuration.value->version);
    if (read.view && read.view->manager_status.value)
        text += manager_status_text(*read.view->manager_status.value);
    if (read.view && read.view->manager_status.value && read.view->configuration.value)
        text += replication_text(*read.view);
    return text + labelled("actions_total", "Actions of agents on this node.", "action", read.actions) +
           labelled("action_failures_total", "Those that failed.", "action", read.failed_actions) +
           single("fencings_total", "Times that this daemon saw a node enter the state fence.",
                  read.fencings) +
           single("fence_agent_runs_total", "Runs of fence agents on this node.", read.fence_agents) +
           single("fence_agent_failures_total", "Those that failed.", read.failed_fence_agents);
}

} // namespace ocfkit::ha
