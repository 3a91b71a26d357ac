#include "cluster.hpp"
#include "tools.hpp"
#include "xml_text.hpp"

#include <algorithm>
#include <array>

namespace ocfkit::ha {
namespace {

void add_summary(pugi::xml_node root, const Cluster& cluster, std::size_t resources) {
    const auto& nodes = cluster.picture().nodes;
    const auto summary = add_element(root, "summary");
    add_element(summary, "stack", {{"type", "unknown"}});
    const auto master = std::ranges::find_if(nodes, [](const auto& node) { return node.second.is_master; });
    if (master == nodes.end())
        add_element(summary, "current_dc", {{"present", "false"}});
    else
        add_element(summary, "current_dc",
                    {{"present", "true"},
                     {"name", master->first},
                     {"id", std::to_string(cluster.id_of(master->first))},
                     {"with_quorum", truth(nodes.at(cluster.node()).is_member)}});
    add_element(summary, "nodes_configured", {{"number", std::to_string(nodes.size())}});
    add_element(summary, "resources_configured", {{"number", std::to_string(resources)}});
}

// Our maintenance is Pacemaker's standby.
void add_nodes(pugi::xml_node root, const Cluster& cluster, const std::vector<PlacedResource>& resources) {
    const auto list = add_element(root, "nodes");
    for (const auto& [name, node] : cluster.picture().nodes)
        add_element(list, "node",
                    {{"name", name},
                     {"id", std::to_string(cluster.id_of(name))},
                     {"online", truth(node.is_member)},
                     {"standby", truth(node.is_in_maintenance)},
                     {"standby_onfail", "false"},
                     {"maintenance", "false"},
                     {"pending", "false"},
                     {"unclean", truth(node.awaits_fencing)},
                     {"shutdown", "false"},
                     {"expected_up", truth(node.is_member || node.awaits_fencing)},
                     {"is_dc", truth(node.is_master)},
                     {"resources_running",
                      std::to_string(std::ranges::count(resources, name, &PlacedResource::node))},
                     {"type", "member"}});
}

std::string role_of(const PlacedResource& resource) {
    if (resource.node.empty())
        return "Stopped";
    if (resource.state == "promoted")
        return "Promoted";
    return resource.kind == "promotable" ? "Unpromoted" : "Started";
}

void add_resource(pugi::xml_node parent, const Cluster& cluster, const PlacedResource& resource) {
    const bool is_active = !resource.node.empty();
    const auto element = add_element(parent, "resource",
                                     {{"id", resource.id},
                                      {"resource_agent", resource.agent},
                                      {"role", role_of(resource)},
                                      {"active", truth(is_active)},
                                      {"orphaned", "false"},
                                      {"blocked", truth(resource.state == "stuck")},
                                      {"managed", "true"},
                                      {"failed", truth(is_one_of(resource.state, "failed stuck"))},
                                      {"failure_ignored", "false"},
                                      {"nodes_running_on", is_active ? "1" : "0"}});
    if (is_active)
        add_element(element, "node",
                    {{"name", resource.node},
                     {"id", std::to_string(cluster.id_of(resource.node))},
                     {"cached", "true"}});
}

void add_resources(pugi::xml_node root, const Cluster& cluster,
                   const std::vector<PlacedResource>& resources) {
    const auto list = add_element(root, "resources");
    pugi::xml_node service;
    for (const auto& resource : resources) {
        if (resource.service != service.attribute("id").value())
            service = resource.kind == "single"
                          ? add_element(list, "group", {{"id", resource.service}})
                          : add_element(list, "clone",
                                        {{"id", resource.service},
                                         {"multi_state", truth(resource.kind == "promotable")},
                                         {"unique", "false"}});
        add_resource(service, cluster, resource);
    }
}

void add_node_attributes(pugi::xml_node root, const Cluster& cluster) {
    const auto list = add_element(root, "node_attributes");
    for (const auto& [name, node] : cluster.picture().nodes) {
        auto all = cluster.attributes(name, Lifetime::reboot);
        all.merge(cluster.attributes(name, Lifetime::forever));
        if (all.empty() || !node.is_member)
            continue;
        const auto element = add_element(list, "node", {{"name", name}});
        for (const auto& [key, value] : all)
            add_element(element, "attribute", {{"name", key}, {"value", value}});
    }
}

} // namespace

std::string crm_mon(std::span<char*> argv) {
    static constexpr auto options = std::to_array<CallOption>({{"1", "one-shot"},
                                                               {"X", "as-xml"},
                                                               {"\1", "output-as", CallOption::Value::needed},
                                                               {"r", "inactive"},
                                                               {"A", "show-node-attributes"},
                                                               verbose_option});
    const Call call(argv, options);
    const bool is_legacy = call.has("as-xml");
    if (!is_legacy && call["output-as"] != "xml")
        throw CallFailure(CallFailure::Code::unsupported, "only its XML is supported");
    const Cluster cluster(ToolRequest::Kind::sync_resources);
    const auto resources = cluster.resources();
    pugi::xml_document document;
    const auto root = is_legacy
                          ? add_element(document, "crm_mon", {{"version", "2.1.5"}})
                          : add_element(document, "pacemaker-result",
                                        {{"api-version", "2.25"}, {"request", "crm_mon --output-as=xml"}});
    add_summary(root, cluster, resources.size());
    add_nodes(root, cluster, resources);
    add_resources(root, cluster, resources);
    add_node_attributes(root, cluster);
    if (!is_legacy)
        add_element(root, "status", {{"code", "0"}, {"message", "OK"}});
    return xml_text(root);
}

} // namespace ocfkit::ha
