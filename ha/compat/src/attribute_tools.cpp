// crm_attribute, crm_master and attrd_updater.
#include "cluster.hpp"
#include "tools.hpp"

#include <ocfkit/base/text.hpp>

#include <array>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

using enum CallOption::Value;

constexpr CallOption lifetime_option{"l", "lifetime", needed};

std::string attribute_name(const Call& call) {
    if (call["name"].empty())
        throw CallFailure(CallFailure::Code::usage, "--name is missing");
    return call["name"];
}

[[noreturn]] void fail_as_unset(const std::string& name) {
    throw CallFailure(CallFailure::Code::no_such, fmt::format("the attribute {} is not set", name));
}

std::optional<std::string> new_value_in(const Call& call) {
    return call.has("delete") ? std::nullopt : std::optional(call["update"]);
}

/// Nothing stands for a property of the cluster.
std::optional<Lifetime> lifetime_in(const Call& call, std::optional<Lifetime> usual) {
    const auto word = call.has("lifetime") ? call["lifetime"] : call["type"];
    if (is_one_of(word, "reboot status"))
        return Lifetime::reboot;
    if (is_one_of(word, "forever nodes"))
        return Lifetime::forever;
    if (word == "crm_config")
        return std::nullopt;
    if (word.empty())
        return usual;
    throw CallFailure(CallFailure::Code::unsupported,
                      "only attributes of nodes and properties of the cluster are supported");
}

std::string query_or_change(const Call& call, std::optional<Lifetime> lifetime, const std::string& name) {
    const Cluster cluster;
    if (call.has("update") || call.has("delete")) {
        if (lifetime)
            cluster.set(cluster.resolve(call["node"]), *lifetime, name, new_value_in(call));
        else
            cluster.set_property(name, new_value_in(call));
        return "";
    }
    const auto all = lifetime ? cluster.attributes(cluster.resolve(call["node"]), *lifetime)
                              : cluster.picture().properties;
    if (!all.contains(name) && !call.has("default"))
        fail_as_unset(name);
    const auto value = all.contains(name) ? all.at(name) : call["default"];
    const auto* scope = !lifetime ? "crm_config" : lifetime == Lifetime::reboot ? "status" : "nodes";
    return call.has("quiet") ? value + "\n" : fmt::format("scope={}  name={} value={}\n", scope, name, value);
}

/// Adds the options that crm_attribute and crm_master share.
Call attribute_call(std::span<char*> argv, std::vector<CallOption> options) {
    options.insert(options.end(), {{"G", "query get-value"},
                                   {"v", "update attr-value", needed},
                                   {"D", "delete delete-attr"},
                                   {"NU", "node uname", needed},
                                   {"qQ", "quiet"},
                                   lifetime_option,
                                   verbose_option});
    return {argv, options};
}

std::string query_attrd(const Cluster& cluster, const Call& call, const std::string& name) {
    const auto asked = cluster.resolve(call["node"]);
    std::string lines;
    for (const auto& [node, facts] : cluster.picture().nodes)
        if (call.has("all") || node == asked)
            if (const auto all = cluster.attributes(node, Lifetime::reboot); all.contains(name))
                lines += fmt::format("name=\"{}\" host=\"{}\" value=\"{}\"\n", name, node, all.at(name));
    if (lines.empty())
        fail_as_unset(name);
    return lines;
}

} // namespace

std::string crm_attribute(std::span<char*> argv) {
    const auto call = attribute_call(argv, {{"n", "name attr-name", needed},
                                            {"p", "promotion", optional},
                                            {"t", "type", needed},
                                            {"d", "default", needed},
                                            {"s", "set-name", needed}});
    if (call.has("promotion"))
        return query_or_change(call, lifetime_in(call, Lifetime::reboot),
                               "master-" + resource_id(call["promotion"]));
    const auto lifetime =
        lifetime_in(call, call.has("node") ? std::optional(Lifetime::forever) : std::nullopt);
    return query_or_change(call, lifetime, attribute_name(call));
}

std::string crm_master(std::span<char*> argv) {
    const auto call = attribute_call(argv, {{"r", "resource", needed}});
    return query_or_change(call, lifetime_in(call, Lifetime::forever),
                           "master-" + resource_id(call["resource"]));
}

// Changes take effect at once, so a delay has no meaning.
std::string attrd_updater(std::span<char*> argv) {
    static constexpr auto options = std::to_array<CallOption>({{"n", "name", needed},
                                                               {"UvB", "update update-both", needed},
                                                               {"Y", "update-delay"},
                                                               {"Q", "query"},
                                                               {"D", "delete"},
                                                               {"N", "node", needed},
                                                               {"A", "all"},
                                                               {"d", "delay", needed},
                                                               {"s", "set", needed},
                                                               {"S", "section", needed},
                                                               {"p", "private"},
                                                               {"q", "quiet"},
                                                               lifetime_option,
                                                               verbose_option});
    const Call call(argv, options);
    const Cluster cluster;
    const auto name = attribute_name(call);
    if (call.has("update") || call.has("delete"))
        cluster.set(cluster.resolve(call["node"]), Lifetime::reboot, name, new_value_in(call));
    else if (!call.has("update-delay"))
        return query_attrd(cluster, call, name);
    return "";
}

} // namespace ocfkit::ha
