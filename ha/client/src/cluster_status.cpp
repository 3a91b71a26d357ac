#include "snapshot.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::cli {
namespace {

std::vector<std::string> fencing_of(const ClusterSnapshot& snapshot, const std::string& node) {
    std::vector<std::string> means;
    if (const auto& session = entry_of(snapshot.view.sessions, node).value; session && session->has_watchdog)
        means.emplace_back("watchdog");
    if (const auto* deployment = snapshot.deployment())
        for (const auto& configured : deployment->nodes)
            if (configured.name == node && !configured.fence_agent.empty())
                means.emplace_back("fence-agent");
    return means;
}

Problem problem_of(const ClusterSnapshot& snapshot, const std::string& node) {
    if (const auto* report = snapshot.current_report(node); report != nullptr && !report->fault.empty())
        return {
            fmt::format("{} cannot use the stored configuration: {}", node, report->fault),
            fmt::format("give {} the same agents and profiles as the others, or apply a mended file", node)};
    if (snapshot.heard.contains(node) || snapshot.is_alone)
        return {};
    const auto& session = entry_of(snapshot.view.sessions, node).value;
    const auto start = fmt::format("see that ocf-ha runs on {}, and reaches etcd", node);
    if (!session)
        return {"its daemon has never joined", start};
    switch (session->state) {
    case ha::Session::State::open: return {"its heartbeats have stopped", start};
    case ha::Session::State::parked:
        return {"its daemon has left, and its services may run on unwatched", start};
    case ha::Session::State::ended: return {"it is being fenced, and its services may still run", start};
    case ha::Session::State::closed: break;
    }
    return {"it is out of the cluster, and runs nothing", start};
}

NodeStatus node_status(const ClusterSnapshot& snapshot, const std::string& name) {
    NodeStatus node{.name = name,
                    .state = "unknown",
                    .fencing = fencing_of(snapshot, name),
                    .is_heard = snapshot.heard.contains(name),
                    .problem = problem_of(snapshot, name)};
    if (const auto* state = find_in(snapshot.manager_status().nodes, name))
        if (node.is_heard || *state != ha::NodeState::online)
            node.state = name_of(*state);
    if (const auto& report = entry_of(snapshot.view.reports, name).value)
        node.mode = name_of(report->mode);
    return node;
}

std::vector<Problem> warnings_for(const ClusterSnapshot& snapshot, const std::vector<NodeStatus>& nodes) {
    std::vector<Problem> warnings;
    if (const auto problem = lack_of_master(snapshot))
        warnings.push_back(*problem);
    if (!snapshot.view.configuration_fault.empty())
        warnings.push_back(
            {"the stored configuration is not valid on this host, so some facts are missing: " +
                 snapshot.view.configuration_fault,
             "ask on a node of the cluster, with the daemon's --profiles"});
    if (snapshot.manager_status().disarm)
        warnings.push_back(
            {"the cluster is disarmed: no node is fenced, and no service recovered", "ocf-ha arm"});
    std::vector<std::string> unfenced;
    for (const auto& node : nodes)
        if (node.fencing.empty() && entry_of(snapshot.view.sessions, node.name).value)
            unfenced.push_back(node.name);
    if (nodes.size() > 1 && !unfenced.empty())
        warnings.push_back(
            {fmt::format("there is no fencing for {}: the services of such a node are not taken "
                         "over until 'ocf-ha confirm-down NODE' says that it is off",
                         enumerate(unfenced)),
             "run its daemon with --watchdog, or give it a fence_agent"});
    return warnings;
}

} // namespace

std::optional<Problem> lack_of_master(const ClusterSnapshot& snapshot) {
    if (snapshot.heard.empty() && snapshot.is_locked)
        return Problem{"the daemon is starting or ending, or cannot write to its store, so what is stored "
                       "may be out of date",
                       "if this lasts, read its log"};
    if (snapshot.heard.empty())
        return Problem{"no daemon runs, so nothing is watched, and what is stored may be out of date",
                       "start one: 'systemctl start ocf-ha', or 'ocf-ha run FILE'"};
    if (snapshot.master().empty())
        return Problem{"no node is master, so nothing is decided",
                       "wait for a node to take over; if none does, read the daemons' logs"};
    return std::nullopt;
}

std::vector<std::string> services_on(const ClusterSnapshot& snapshot, const std::string& node) {
    std::set<std::string> names;
    for (const auto& [name, record] : snapshot.manager_status().services)
        if ((record.node == node && record.state != ha::ServiceState::stopped) || record.target == node ||
            record.sweep_node == node)
            names.insert(name);
    const auto& session = entry_of(snapshot.view.sessions, node).value;
    const auto& report = entry_of(snapshot.view.reports, node).value;
    if (report && session && session->state != ha::Session::State::closed)
        for (const auto& [name, service] : report->services)
            if (service.is_active || service.copy_runs || service.has_leftovers)
                names.insert(name);
    return {names.begin(), names.end()};
}

ClusterStatus cluster_status(const ClusterSnapshot& snapshot) {
    ClusterStatus found{.master = snapshot.master(), .configuration = snapshot.stored.version};
    if (const auto& disarm = snapshot.manager_status().disarm)
        found.disarmed = disarm->freezes ? "freeze" : "ignore";
    for (const auto& name : snapshot.node_names())
        found.nodes.push_back(node_status(snapshot, name));
    for (const auto& name : snapshot.service_names())
        found.services.push_back(service_status(snapshot, name));
    found.warnings = warnings_for(snapshot, found.nodes);
    return found;
}

} // namespace ocfkit::cli
