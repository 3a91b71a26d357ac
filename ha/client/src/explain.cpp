#include "changes.hpp"
#include "connection.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha::client {
namespace {

constexpr std::size_t most_events = 10;

std::vector<Explanation::Resource> resources_of(const Deployment& deployment,
                                                const DeployedService& service) {
    std::vector<Explanation::Resource> resources;
    for (const auto place : service.resources) {
        auto& resource = resources.emplace_back(Explanation::Resource{deployment.resources[place].agent});
        for (const auto& [at, promoted] : deployment.resources[place].lowers) {
            const auto& lower = deployment.resources[at];
            const auto skipped = lower.service == service.name ? service.name.size() + 1 : 0;
            resource.lowers.push_back(lower.id.substr(skipped) + (promoted ? " (promoted)" : ""));
        }
    }
    return resources;
}

std::vector<Explanation::Rule> rules_of(const Deployment& deployment, const std::string& service) {
    std::vector<std::string> group{service};
    if (const auto* ties = find_in(deployment.affinities.services, service); ties != nullptr && ties->group)
        group = deployment.affinities.groups[*ties->group];
    std::vector<Explanation::Rule> rules;
    for (const auto& rule : deployment.rules)
        if (std::ranges::find_first_of(rule.services, group) != rule.services.end())
            rules.push_back({rule.id, describe_rule(rule)});
    return rules;
}

std::string node_obstacle(const ClusterSnapshot& snapshot, const std::string& node) {
    const auto* report = snapshot.current_report(node);
    const auto* state = find_in(snapshot.manager_status().nodes, node);
    if (report == nullptr)
        return "its daemon is not heard";
    if (snapshot.manager_status().maintenance.contains(node))
        return "it is in maintenance";
    if (state == nullptr || *state != NodeState::online)
        return fmt::format("its state is {}", state != nullptr ? name_of(*state) : "unknown");
    if (report->mode != Mode::active)
        return fmt::format("its mode is {}", name_of(report->mode));
    return report->fault.empty() ? "" : "it cannot use the configuration: " + report->fault;
}

void add_rule_obstacles(std::vector<std::string>& found, const ClusterSnapshot& snapshot,
                        const std::string& service, const std::string& node) {
    const auto& deployment = *snapshot.deployment();
    const auto* ties = find_in(deployment.affinities.services, service);
    if (ties == nullptr)
        return;
    if (!priority_of(deployment, service, node))
        found.push_back(
            fmt::format("the strict rule {} does not list it", deployment.rules[*ties->node_rule].id));
    for (const auto& partner : ties->apart)
        if (const auto* record = find_in(snapshot.manager_status().services, partner);
            record != nullptr && record->state != ServiceState::stopped &&
            (record->node == node || record->target == node))
            found.push_back(fmt::format("{}, which must be apart from it, is {}", partner,
                                        record->node == node ? "there" : "on its way there"));
}

/// The promotion scores that a node's agents have set for a service.
std::vector<std::string> scores(const ClusterSnapshot& snapshot, const DeployedService& service,
                                const std::string& node) {
    std::vector<std::string> found;
    const auto* report = snapshot.current_report(node);
    for (const auto at : service.resources)
        if (const auto& resource = snapshot.deployment()->resources[at];
            resource.is_promotable && report != nullptr) {
            const auto* score = find_in(report->attributes, "master-" + resource.id);
            found.push_back(score != nullptr
                                ? fmt::format("{} has the promotion score {}", resource.id, *score)
                                : resource.id + " has no promotion score");
        }
    return found;
}

Explanation::Node explain_node(const ClusterSnapshot& snapshot, const ServiceStatus& service,
                               const std::string& node) {
    const auto& deployment = *snapshot.deployment();
    const auto& configured = deployment.services.at(service.name);
    std::vector<std::string> obstacles;
    if (auto obstacle = node_obstacle(snapshot, node); !obstacle.empty())
        obstacles.push_back(std::move(obstacle));
    add_rule_obstacles(obstacles, snapshot, service.name, node);
    if (std::ranges::find(service.failed_nodes, node) != service.failed_nodes.end())
        obstacles.emplace_back("it has failed there");
    auto remarks = scores(snapshot, configured, node);
    for (const auto& need : configured.needs) {
        const auto& needed = deployment.services.at(need.service);
        const auto* copy = snapshot.report_on(node, need.service);
        if (needed.kind != DeployedService::Kind::single && copy != nullptr && !copy->copy_runs)
            obstacles.push_back(fmt::format("no copy of {} runs there", need.service));
        if (need.promoted)
            std::ranges::move(scores(snapshot, needed, node), std::back_inserter(remarks));
    }
    if (const auto priority = priority_of(deployment, service.name, node); priority.value_or(0) != 0)
        remarks.push_back(*priority < 0 ? "only if no listed node can"
                                        : fmt::format("priority {}", *priority));
    if (const auto* report = snapshot.report_on(node, service.name);
        report != nullptr && !report->detail.empty())
        remarks.push_back(report->detail);
    const bool is_there = node == service.node && service.is_running;
    using enum Explanation::Eligibility;
    const auto eligibility = is_there ? has_it : obstacles.empty() ? can : cannot;
    std::ranges::move(remarks, std::back_inserter(obstacles));
    return {node, eligibility, std::move(obstacles)};
}

std::vector<HistoryEvent> latest_events(std::vector<HistoryEvent> history, const std::string& service) {
    std::erase_if(history, [&](const HistoryEvent& event) { return event.entry.service != service; });
    const auto latest = std::span(history).last(std::min(history.size(), most_events));
    return {latest.begin(), latest.end()};
}

} // namespace

std::variant<Explanation, Refusal> Client::explain(const std::string& service, const std::stop_token& stop) {
    const auto& snapshot = connection_->read_with_heartbeats(stop);
    if (auto refusal = check_service(snapshot, service))
        return *refusal;
    Explanation explanation{.status = service_status(snapshot, service),
                            .configuration_fault = snapshot.view.configuration_fault,
                            .events = latest_events(connection_->history(), service)};
    if (const auto* record = find_in(snapshot.manager_status().services, service)) {
        explanation.reason = record->reason;
        explanation.maintenance_node = record->maintenance_node;
    }
    const auto* deployment = snapshot.deployment();
    if (const auto* configured = deployment != nullptr ? find_in(deployment->services, service) : nullptr) {
        explanation.configured = configured->requested;
        explanation.resources = resources_of(*deployment, *configured);
        explanation.rules = rules_of(*deployment, service);
        for (const auto& node : snapshot.node_names())
            explanation.nodes.push_back(explain_node(snapshot, explanation.status, node));
    }
    return explanation;
}

} // namespace ocfkit::ha::client
