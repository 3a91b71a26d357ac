#include "changes.hpp"
#include "ha/text.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::cli {
namespace {

constexpr std::size_t most_events = 10;

std::string section(std::string_view title, const std::string& body) {
    return body.empty() ? "" : fmt::format("\n{}:\n{}", title, body);
}

std::string summary(const ClusterSnapshot& snapshot, const ServiceStatus& service) {
    auto text = line(
        fmt::format("{}: {}{}", service.name, whereabouts(service), service.is_running ? ", running" : ""));
    if (service.requested) {
        const auto configured = snapshot.deployment()->services.at(service.name).requested;
        text += line(fmt::format(
            "  requested: {}{}", ha::name_of(*service.requested),
            configured == *service.requested
                ? ""
                : fmt::format(" by a command; the configuration says {}", ha::name_of(configured))));
    }
    if (const auto* record = find_in(snapshot.manager_status().services, service.name)) {
        if (service.problem.why.find(record->reason) == std::string::npos)
            text += line("  reason: " + record->reason);
        if (!record->maintenance_node.empty())
            text +=
                line(fmt::format("  it returns to {} after the maintenance there", record->maintenance_node));
    }
    if (!service.failed_nodes.empty())
        text += line("  tried: " + join(service.failed_nodes, ", "));
    return text + problem_as_text(service.problem);
}

std::string clones(const Deployment& deployment, const DeployedResource& resource) {
    std::vector<std::string> names;
    for (const auto& [at, promoted] : resource.lowers) {
        const auto& lower = deployment.resources[at];
        const auto skipped = lower.service == resource.service ? lower.service.size() + 1 : 0;
        names.push_back(lower.id.substr(skipped) + (promoted ? " (promoted)" : ""));
    }
    return names.empty() ? "" : "on " + join(names, ", ");
}

std::string stack(const Deployment* deployment, const ServiceStatus& service) {
    const auto* configured = deployment != nullptr ? find_in(deployment->services, service.name) : nullptr;
    std::vector<Row> rows;
    for (const auto& [name, state] : service.resources) {
        const auto at = rows.size();
        auto& row = rows.emplace_back(Row{name, std::string(name_of(state))});
        if (configured != nullptr && at < configured->resources.size()) {
            const auto& resource = deployment->resources[configured->resources[at]];
            row.insert(row.end(), {resource.agent, clones(*deployment, resource)});
        }
    }
    return table(rows, "  ");
}

/// Its own rules, and those of the services that it must be together with.
std::string rules(const Deployment& deployment, const std::string& service) {
    std::vector<std::string> group{service};
    if (const auto* ties = find_in(deployment.affinities.services, service); ties != nullptr && ties->group)
        group = deployment.affinities.groups[*ties->group];
    std::vector<Row> rows;
    for (const auto& rule : deployment.rules)
        if (std::ranges::find_first_of(rule.services, group) != rule.services.end())
            rows.push_back({rule.id, describe_rule(rule)});
    return table(rows, "  ");
}

std::string node_obstacle(const ClusterSnapshot& snapshot, const std::string& node) {
    const auto* report = snapshot.current_report(node);
    const auto* state = find_in(snapshot.manager_status().nodes, node);
    if (report == nullptr)
        return "its daemon is not heard";
    if (snapshot.manager_status().maintenance.contains(node))
        return "it is in maintenance";
    if (state == nullptr || *state != ha::NodeState::online)
        return fmt::format("its state is {}", state != nullptr ? name_of(*state) : "unknown");
    if (report->mode != ha::Mode::active)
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
            record != nullptr && record->state != ha::ServiceState::stopped &&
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

Row verdict_on(const ClusterSnapshot& snapshot, const ServiceStatus& service, const std::string& node) {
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
        const auto* copy = report_on(snapshot, node, need.service);
        if (needed.kind != DeployedService::Kind::single && copy != nullptr && !copy->copy_runs)
            obstacles.push_back(fmt::format("no copy of {} runs there", need.service));
        if (need.promoted)
            std::ranges::move(scores(snapshot, needed, node), std::back_inserter(remarks));
    }
    if (const auto priority = priority_of(deployment, service.name, node); priority.value_or(0) != 0)
        remarks.push_back(*priority < 0 ? "only if no listed node can"
                                        : fmt::format("priority {}", *priority));
    if (const auto* report = report_on(snapshot, node, service.name);
        report != nullptr && !report->detail.empty())
        remarks.push_back(report->detail);
    const bool is_there = node == service.node && service.is_running;
    const auto* verdict = is_there ? "has it" : obstacles.empty() ? "can" : "cannot";
    std::ranges::move(remarks, std::back_inserter(obstacles));
    return {node, verdict, join(obstacles, "; ")};
}

} // namespace

std::string explanation(const ClusterSnapshot& snapshot, const std::string& service,
                        std::vector<ha::HistoryEvent> history) {
    const auto status = service_status(snapshot, service);
    const auto* deployment = snapshot.deployment();
    auto text = summary(snapshot, status) +
                section("Resources, in the order of their start", stack(deployment, status));
    if (deployment == nullptr) {
        text +=
            "\n" +
            line(
                "The stored configuration is not valid on this host, so its order and rules are not shown: " +
                snapshot.view.configuration_fault);
    } else if (deployment->services.contains(service)) {
        std::vector<Row> nodes;
        for (const auto& node : snapshot.node_names())
            nodes.push_back(verdict_on(snapshot, status, node));
        text += section("Rules", rules(*deployment, service)) +
                section("Which node can take it", table(nodes, "  "));
    }
    std::erase_if(history, [&](const ha::HistoryEvent& event) { return event.entry.service != service; });
    const auto latest = std::span(history).last(std::min(history.size(), most_events));
    return text + section("Latest events", events_as_text(latest, "  "));
}

} // namespace ocfkit::cli
