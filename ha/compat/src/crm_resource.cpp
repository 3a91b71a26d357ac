#include "cluster.hpp"
#include "tools.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>

#include <array>
#include <fmt/core.h>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

/// The caller's variables have the answer even after its resource was removed from the configuration, when
/// PAF still asks before it stops.
std::string own_parameter(const Call& call, const std::string& id) {
    own_node();
    if (id != resource_id(""))
        throw CallFailure(CallFailure::Code::unsupported, "an agent can read only its own parameters");
    const auto name = call["get-parameter"];
    const auto variable =
        "OCF_RESKEY_" + (call.has("meta") ? "CRM_meta_" + replace_all(name, "-", "_") : name);
    if (const auto value = environment_variable(variable.c_str()))
        return *value + "\n";
    write_all(STDERR_FILENO, fmt::format("Attribute '{}' not found for '{}'\n", printable(name), id));
    return "";
}

std::vector<PlacedResource> copies_of(const Cluster& cluster, const std::string& id) {
    auto copies = cluster.resources();
    std::erase_if(copies, [&](const PlacedResource& copy) { return copy.id != id; });
    if (copies.empty())
        throw CallFailure(CallFailure::Code::no_such, fmt::format("there is no resource {}", id));
    return copies;
}

// DRBD's agent knows the promoted role only by its older name.
std::string locate(const std::vector<PlacedResource>& copies, bool is_quiet) {
    std::string lines;
    for (const auto& copy : copies)
        if (!copy.node.empty())
            lines += is_quiet ? copy.node + "\n"
                              : fmt::format("resource {} is running on: {}{}\n", copy.id, copy.node,
                                            copy.state == "promoted" ? " Master" : "");
    if (lines.empty() && !is_quiet)
        write_all(STDERR_FILENO, fmt::format("resource {} is NOT running\n", copies.front().id));
    return lines;
}

} // namespace

std::string crm_resource(std::span<char*> argv) {
    static constexpr auto options =
        std::to_array<CallOption>({{"r", "resource", CallOption::Value::needed},
                                   {"g", "get-parameter", CallOption::Value::needed},
                                   {"NH", "node host-uname", CallOption::Value::needed},
                                   {"m", "meta"},
                                   {"W", "locate"},
                                   {"B", "ban"},
                                   {"U", "clear"},
                                   {"Q", "quiet"},
                                   verbose_option});
    const Call call(argv, options);
    const bool has_job = call.has("get-parameter") || call.has("locate") || call.has("clear") ||
                         (call.has("ban") && call.has("node"));
    if (!has_job || call["resource"].empty())
        throw CallFailure(CallFailure::Code::unsupported,
                          "give --resource, and --get-parameter, --locate, --clear, or --ban with --node");
    const auto id = resource_id(call["resource"]);
    if (call.has("get-parameter"))
        return own_parameter(call, id);
    const Cluster cluster(ToolRequest::Kind::sync_resources);
    const auto copies = copies_of(cluster, id);
    if (call.has("locate"))
        return locate(copies, call.has("quiet"));
    // The engine finds a service's bans by their beginning.
    const auto service = copies.front().service + ".";
    const auto ban = std::string(ban_attribute_prefix) + (id.starts_with(service) ? id : service + id);
    const auto named = cluster.resolve(call["node"]);
    for (const auto& [node, facts] : cluster.picture().nodes)
        if (node == named || !call.has("node"))
            cluster.set(node, Lifetime::forever, ban, call.has("ban") ? std::optional("true") : std::nullopt);
    return "";
}

} // namespace ocfkit::ha
