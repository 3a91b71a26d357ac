#include <ocfkit/ha/client/json.hpp>

#include <nlohmann/json.hpp>

namespace ocfkit::ha::client {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

Json or_null(std::string_view text) {
    return text.empty() ? Json() : Json(text);
}

Json node_object(const NodeStatus& node) {
    auto fencing = Json::array();
    for (const auto method : node.fencing)
        fencing.push_back(name_of(method));
    return {{"name", node.name},
            {"state", name_of(node.state)},
            {"mode", or_null(name_of(node.mode))},
            {"heard", node.is_heard},
            {"fencing", std::move(fencing)},
            {"why", or_null(node.problem.why)},
            {"remedy", or_null(node.problem.remedy)}};
}

Json service_object(const ServiceStatus& service) {
    auto copies = Json::array();
    for (const auto& copy : service.copies)
        copies.push_back({{"node", copy.node}, {"role", name_of(copy.role)}});
    auto resources = Json::array();
    for (const auto& resource : service.resources)
        resources.push_back({{"name", resource.name}, {"state", name_of(resource.state)}});
    auto sync = Json::array();
    for (const auto& copy : service.sync)
        sync.push_back({{"node", copy.node},
                        {"state", name_of(copy.state)},
                        {"split_brain", copy.is_split},
                        {"why", or_null(copy.why)}});
    Json object{{"name", service.name},
                {"state", name_of(service.state)},
                {"requested", or_null(name_of(service.requested))},
                {"node", or_null(service.node)},
                {"target", or_null(service.target)},
                {"running", service.is_running},
                {"failed_nodes", service.failed_nodes},
                {"cause", or_null(name_of(service.cause))},
                {"why", or_null(service.problem.why)},
                {"remedy", or_null(service.problem.remedy)},
                {"copies", std::move(copies)},
                {"resources", std::move(resources)}};
    if (!sync.empty())
        object["sync"] = std::move(sync);
    return object;
}

} // namespace

std::string status_as_json(const ClusterStatus& cluster) {
    auto warnings = Json::array();
    for (const auto& warning : cluster.warnings)
        warnings.push_back({{"why", warning.why}, {"remedy", warning.remedy}});
    auto nodes = Json::array();
    for (const auto& node : cluster.nodes)
        nodes.push_back(node_object(node));
    auto services = Json::array();
    for (const auto& service : cluster.services)
        services.push_back(service_object(service));
    return dump({{"master", or_null(cluster.master)},
                 {"configuration", cluster.configuration},
                 {"disarmed", or_null(name_of(cluster.disarmed))},
                 {"warnings", std::move(warnings)},
                 {"nodes", std::move(nodes)},
                 {"services", std::move(services)}});
}

std::string events_as_json(std::span<const HistoryEvent> history) {
    auto events = Json::array();
    for (const auto& [time, node, entry] : history)
        events.push_back({{"time", format_time(time)},
                          {"node", node},
                          {"level", name_of(entry.level)},
                          {"service", or_null(entry.service)},
                          {"text", entry.text}});
    return dump({{"events", std::move(events)}});
}

} // namespace ocfkit::ha::client
