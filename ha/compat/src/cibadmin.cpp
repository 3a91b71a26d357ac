// The part of Pacemaker's CIB that agents search: the nodes, their attributes and the cluster's properties.
#include "cluster.hpp"
#include "tools.hpp"
#include "xml_text.hpp"

#include <array>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

void add_pairs(pugi::xml_node parent, const char* element, const std::string& id, const Attributes& pairs) {
    if (pairs.empty())
        return;
    const auto set = add_element(parent, element, {{"id", id}});
    for (const auto& [name, value] : pairs)
        add_element(set, "nvpair",
                    {{"id", fmt::format("{}-{}", id, name)}, {"name", name}, {"value", value}});
}

void add_cib(pugi::xml_node document, const Cluster& cluster) {
    const auto& picture = cluster.picture();
    auto cib = add_element(document, "cib",
                           {{"crm_feature_set", "3.16.1"},
                            {"validate-with", "pacemaker-3.9"},
                            {"epoch", "1"},
                            {"num_updates", "0"},
                            {"admin_epoch", "0"},
                            {"have-quorum", picture.nodes.at(cluster.node()).is_member ? "1" : "0"}});
    const auto configuration = add_element(cib, "configuration");
    add_pairs(add_element(configuration, "crm_config"), "cluster_property_set", "cib-bootstrap-options",
              picture.properties);
    const auto nodes = add_element(configuration, "nodes");
    add_element(configuration, "resources");
    add_element(configuration, "constraints");
    const auto status = add_element(cib, "status");
    for (const auto& [name, node] : picture.nodes) {
        const auto id = std::to_string(cluster.id_of(name));
        if (node.is_master)
            cib.append_attribute("dc-uuid") = id.c_str();
        add_pairs(add_element(nodes, "node", {{"id", id}, {"uname", name}}), "instance_attributes",
                  "nodes-" + id, cluster.attributes(name, Lifetime::forever));
        const auto state =
            add_element(status, "node_state",
                        {{"id", id},
                         {"uname", name},
                         {"in_ccm", truth(node.is_member)},
                         {"crmd", node.is_member ? "online" : "offline"},
                         {"join", node.is_member ? "member" : "down"},
                         {"expected", node.is_member || node.awaits_fencing ? "member" : "down"}});
        if (const auto transient = cluster.attributes(name, Lifetime::reboot); !transient.empty())
            add_pairs(add_element(state, "transient_attributes", {{"id", id}}), "instance_attributes",
                      "status-" + id, transient);
    }
}

/// An attribute that matches stands for its element.
std::string matches_in(const pugi::xml_document& document, const std::string& path) {
    pugi::xml_document answer;
    auto list = answer.append_child("xpath-query");
    try {
        for (const auto& match : document.select_nodes(path.c_str()))
            list.append_copy(match.attribute()          ? match.parent()
                             : match.node() == document ? document.first_child()
                                                        : match.node());
    } catch (const pugi::xpath_exception& error) {
        throw CallFailure(CallFailure::Code::no_such, fmt::format("the XPath is faulty: {}", error.what()));
    }
    if (!list.first_child())
        throw CallFailure(CallFailure::Code::no_such, "nothing matches");
    return xml_text(list.first_child() == list.last_child() ? list.first_child() : list);
}

} // namespace

std::string cibadmin(std::span<char*> argv) {
    static constexpr auto options = std::to_array<CallOption>({{"Q", "query"},
                                                               {"A", "xpath", CallOption::Value::needed},
                                                               {"o", "scope", CallOption::Value::needed},
                                                               {"l", "local"},
                                                               verbose_option});
    const Call call(argv, options);
    if (!call.has("query"))
        throw CallFailure(CallFailure::Code::unsupported, "only --query is supported");
    const auto path = call.has("xpath") ? call["xpath"] : call.has("scope") ? "//" + call["scope"] : "/cib";
    // To find nothing there would be a wrong answer.
    for (const auto word : split(path, "/[]()| "))
        if (is_one_of(word, "resources primitive clone group constraints rsc_location rsc_order "
                            "rsc_colocation lrm lrm_resource lrm_rsc_op"))
            throw CallFailure(CallFailure::Code::unsupported, "resources and constraints cannot be queried");
    pugi::xml_document document;
    add_cib(document, Cluster());
    return matches_in(document, path);
}

} // namespace ocfkit::ha
