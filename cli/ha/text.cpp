#include "ha/text.hpp"

#include <ocfkit/base/text.hpp>

#include <ctime>
#include <fmt/core.h>

namespace ocfkit::cli {
namespace {

std::string or_dash(std::string_view text) {
    return std::string(text.empty() ? "-" : text);
}

void add_problem(std::vector<Row>& rows, const Problem& problem) {
    if (!problem.why.empty())
        rows.push_back({"  why: " + problem.why});
    if (!problem.remedy.empty())
        rows.push_back({"  remedy: " + problem.remedy});
}

std::string nodes_as_text(const ClusterStatus& cluster) {
    std::vector<Row> rows{{"NODE", "STATE", "MODE", "FENCING", "ROLE"}};
    for (const auto& node : cluster.nodes) {
        const std::string none = cluster.nodes.size() == 1 ? "none (a lone node needs none)" : "none";
        rows.push_back({node.name, node.state, or_dash(node.mode),
                        node.fencing.empty() ? none : join(node.fencing, ", "),
                        node.name == cluster.master ? "master" : "-"});
        add_problem(rows, node.problem);
    }
    return table(rows);
}

std::string resources_as_text(const ServiceStatus& service) {
    std::vector<std::string> pieces;
    pieces.reserve(service.resources.size());
    for (const auto& resource : service.resources)
        pieces.push_back(fmt::format("{} {}", resource.name, name_of(resource.state)));
    return join(pieces, ", ");
}

void add_service(std::vector<Row>& rows, const ServiceStatus& service, bool tells_why) {
    rows.push_back({service.name, service.state,
                    or_dash(service.requested ? ha::name_of(*service.requested) : ""),
                    or_dash(service.node) + (service.target.empty() ? "" : " -> " + service.target),
                    or_dash(resources_as_text(service))});
    std::vector<std::string> copies;
    copies.reserve(service.copies.size());
    for (const auto& copy : service.copies)
        copies.push_back(copy.node + " " + copy.role);
    if (!copies.empty())
        rows.push_back({"  copies: " + join(copies, ", ")});
    if (!service.failed_nodes.empty())
        rows.push_back({"  tried: " + join(service.failed_nodes, ", ")});
    if (tells_why)
        add_problem(rows, service.problem);
}

std::string services_as_text(const ClusterStatus& cluster) {
    if (cluster.services.empty())
        return "There are no services.\n";
    std::vector<Row> rows{{"SERVICE", "STATE", "REQUESTED", "NODE", "RESOURCES"}};
    for (const auto& service : cluster.services)
        add_service(rows, service,
                    cluster.warnings.empty() || service.problem.why != cluster.warnings[0].why);
    return table(rows);
}

} // namespace

std::string status_as_text(const ClusterStatus& cluster) {
    const auto heading = cluster.configuration == 0
                             ? "No configuration is stored.\n"
                             : fmt::format("Configuration {}\n", cluster.configuration);
    return fmt::format("{}{}\n{}\n{}", heading, warnings_as_text(cluster.warnings), nodes_as_text(cluster),
                       services_as_text(cluster));
}

std::string events_as_text(std::span<const ha::HistoryEvent> events, std::string_view indent) {
    std::vector<Row> rows;
    for (const auto& [time, node, entry] : events)
        rows.push_back({format_time(time), node, std::string(level_name(entry.level)),
                        entry.service.empty() ? entry.text : entry.service + ": " + entry.text});
    return table(rows, indent);
}

std::string whereabouts(const ServiceStatus& service) {
    if (!service.target.empty())
        return fmt::format("{} from {} to {}", service.state, service.node, service.target);
    return service.node.empty() ? service.state : fmt::format("{} on {}", service.state, service.node);
}

std::string problem_as_text(const Problem& problem) {
    std::vector<Row> rows;
    add_problem(rows, problem);
    return table(rows);
}

std::string warnings_as_text(const std::vector<Problem>& warnings) {
    std::string text;
    for (const auto& warning : warnings)
        text += line("warning: " + warning.why) + problem_as_text({"", warning.remedy});
    return text;
}

std::string_view level_name(ha::LogEntry::Level level) {
    switch (level) {
    case ha::LogEntry::Level::info: return "info";
    case ha::LogEntry::Level::warning: return "warning";
    case ha::LogEntry::Level::error: break;
    }
    return "error";
}

std::string format_time(std::int64_t milliseconds) {
    const std::time_t seconds = milliseconds / 1000;
    std::tm parts{};
    ::gmtime_r(&seconds, &parts);
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", parts.tm_year + 1900, parts.tm_mon + 1,
                       parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec, milliseconds % 1000);
}

} // namespace ocfkit::cli
