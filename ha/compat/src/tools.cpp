// What stock agents ask of Pacemaker's tools, answered from the node's folder.
#include <ocfkit/ha/compat.hpp>
#include <ocfkit/ha/node_folder.hpp>

#include "call.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/files.hpp>
#include <ocfkit/base/source.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>

#include <array>
#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

using Code = CallFailure::Code;
using enum CallOption::Value;

constexpr std::size_t longest_attribute = 16U << 10U;

void check_is_storable(const std::string& name, const std::string& value) {
    const auto text = replace_all(replace_all(name + " " + value, "\n", " "), "\t", " ");
    if (text.size() > longest_attribute || printable(text) != text)
        throw CallFailure(Code::usage, "an attribute must be UTF-8 text of at most 16 KiB");
    if (value.starts_with("value++") || value.starts_with("value+="))
        throw CallFailure(Code::unsupported, "increments are not supported");
}

/// The attributes of all nodes, as this one sees them.
class Cluster {
public:
    Cluster()
        : node_(environment_variable(node_variable).value_or("")),
          folder_(environment_variable(node_folder_variable).value_or("")) {
        if (node_.empty() || folder_.path().empty())
            throw CallFailure(Code::no_cluster, "it serves only agents that ocf-ha runs");
    }

    [[nodiscard]] const std::string& node() const { return node_; }
    [[nodiscard]] Peers peers() const { return folder_.peers(); }

    /// Agents that cannot ask Pacemaker for the node's name use the host's.
    [[nodiscard]] bool is_here(const std::string& node) const {
        utsname host{};
        ::uname(&host);
        return node.empty() || node == node_ || (node == host.nodename && !peers().contains(node));
    }

    [[nodiscard]] std::optional<std::string> query(const std::string& node, Lifetime lifetime,
                                                   const std::string& name) const {
        const auto attributes = is_here(node) ? folder_.attributes(lifetime) : peer(node).attributes;
        const auto found = attributes.find(name);
        return found == attributes.end() ? std::nullopt : std::optional(found->second);
    }

    void set(const std::string& node, Lifetime lifetime, const std::string& name,
             const std::optional<std::string>& value) const {
        if (!is_here(node))
            throw CallFailure(
                Code::unsupported,
                fmt::format("{} cannot change the attributes of another node, {}", node_, node));
        if (value)
            check_is_storable(name, *value);
        folder_.set(lifetime, name, value);
    }

private:
    [[nodiscard]] Peer peer(const std::string& node) const {
        auto entry = peers().extract(node);
        if (!entry)
            throw CallFailure(Code::no_such, fmt::format("there is no node {}", node));
        return std::move(entry.mapped());
    }

    std::string node_;
    NodeFolder folder_;
};

std::string attribute_name(const Call& call) {
    if (call["name"].empty())
        throw CallFailure(Code::usage, "--name is missing");
    return call["name"];
}

std::string score_name(const std::string& resource) {
    const auto instance =
        resource.empty() ? environment_variable("OCF_RESOURCE_INSTANCE").value_or("") : resource;
    if (instance.empty())
        throw CallFailure(Code::usage, "no resource is named, and OCF_RESOURCE_INSTANCE is not set");
    return "master-" + instance.substr(0, instance.find(':')); // without the number of a clone's copy
}

[[noreturn]] void fail_as_unset(const std::string& name) {
    throw CallFailure(Code::no_such, fmt::format("the attribute {} is not set", name));
}

Lifetime lifetime_in(const Call& call, std::optional<Lifetime> usual) {
    const auto word = call.has("lifetime") ? call["lifetime"] : call["type"];
    if (is_one_of(word, "reboot status"))
        return Lifetime::reboot;
    if (is_one_of(word, "forever nodes"))
        return Lifetime::forever;
    if (word.empty() && usual)
        return *usual;
    throw CallFailure(Code::unsupported, "only attributes of nodes are supported, with --lifetime reboot or "
                                         "forever, and no properties of the cluster");
}

std::string query_or_change(const Call& call, Lifetime lifetime, const std::string& name) {
    const Cluster cluster;
    if (call.has("update") || call.has("delete")) {
        cluster.set(call["node"], lifetime, name,
                    call.has("delete") ? std::nullopt : std::optional(call["update"]));
        return "";
    }
    const auto found = cluster.query(call["node"], lifetime, name);
    if (!found && !call.has("default"))
        fail_as_unset(name);
    const auto value = found.value_or(call["default"]);
    return call.has("quiet") ? value + "\n"
                             : fmt::format("scope={}  name={} value={}\n",
                                           lifetime == Lifetime::reboot ? "status" : "nodes", name, value);
}

constexpr CallOption lifetime_option{"l", "lifetime", needed};
constexpr CallOption verbose_option{"V", "verbose"};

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

std::string crm_attribute(std::span<char*> argv) {
    const auto call = attribute_call(argv, {{"n", "name attr-name", needed},
                                            {"p", "promotion", optional},
                                            {"t", "type", needed},
                                            {"d", "default", needed},
                                            {"s", "set-name", needed}});
    if (call.has("promotion"))
        return query_or_change(call, lifetime_in(call, Lifetime::reboot), score_name(call["promotion"]));
    const auto lifetime =
        lifetime_in(call, call.has("node") ? std::optional(Lifetime::forever) : std::nullopt);
    return query_or_change(call, lifetime, attribute_name(call));
}

std::string crm_master(std::span<char*> argv) {
    const auto call = attribute_call(argv, {{"r", "resource", needed}});
    return query_or_change(call, lifetime_in(call, Lifetime::forever), score_name(call["resource"]));
}

std::string query_attrd(const Cluster& cluster, const Call& call, const std::string& name) {
    std::vector<std::string> nodes;
    if (!call.has("all"))
        nodes.push_back(call["node"].empty() ? cluster.node() : call["node"]);
    else
        for (const auto& [node, peer] : cluster.peers())
            nodes.push_back(node);
    std::string lines;
    for (const auto& node : nodes)
        if (const auto value = cluster.query(node, Lifetime::reboot, name))
            lines += fmt::format("name=\"{}\" host=\"{}\" value=\"{}\"\n", name, node, *value);
    if (lines.empty())
        fail_as_unset(name);
    return lines;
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
        cluster.set(call["node"], Lifetime::reboot, name,
                    call.has("delete") ? std::nullopt : std::optional(call["update"]));
    else if (!call.has("update-delay"))
        return query_attrd(cluster, call, name);
    return "";
}

// A node's id is its place among the sorted names, from 1.
std::string crm_node(std::span<char*> argv) {
    static constexpr auto options = std::to_array<CallOption>({{"n", "name"},
                                                               {"i", "cluster-id"},
                                                               {"l", "list"},
                                                               {"p", "partition"},
                                                               {"q", "quorum"},
                                                               {"Q", "quiet"},
                                                               verbose_option});
    const Call call(argv, options);
    const Cluster cluster;
    if (call.has("name"))
        return cluster.node() + "\n";
    auto peers = cluster.peers();
    if (call.has("quorum"))
        return peers[cluster.node()].is_member ? "1\n" : "0\n";
    std::string list;
    std::vector<std::string> members;
    for (int id = 1; const auto& [node, peer] : peers) {
        if (call.has("cluster-id") && node == cluster.node())
            return fmt::format("{}\n", id);
        list += fmt::format("{} {} {}\n", id++, node, peer.is_member ? "member" : "lost");
        if (peer.is_member)
            members.push_back(node);
    }
    if (!call.has("list") && !call.has("partition"))
        throw CallFailure(Code::usage, "give one of --name, --cluster-id, --list, --partition and --quorum");
    return call.has("list") ? list : join(members, " ") + "\n";
}

int complain(std::string_view tool, Code code, std::string_view message) {
    write_all(STDERR_FILENO, fmt::format("{} (ocf-ha's compatibility tool): {}\n", tool, printable(message)));
    return static_cast<int>(code);
}

std::string_view called_name(const char* first_argument) {
    const std::string_view path = first_argument != nullptr ? first_argument : "";
    return path.substr(path.rfind('/') + 1);
}

} // namespace

int run_compat_tool(std::span<char*> argv) {
    const auto tool = called_name(argv.empty() ? nullptr : argv.front());
    if (!is_one_of(tool, compat_tool_names))
        return complain(tool, Code::usage,
                        fmt::format("agents call it through a link, named one of: {}", compat_tool_names));
    const auto answer = tool == "crm_attribute" ? crm_attribute
                        : tool == "crm_master"  ? crm_master
                        : tool == "crm_node"    ? crm_node
                                                : attrd_updater;
    try {
        return write_all(STDOUT_FILENO, answer(argv)) ? 0 : 1;
    } catch (const CallFailure& failure) {
        return complain(tool, failure.code, failure.what());
    } catch (const InputError& error) {
        return complain(tool, Code::error, error.what());
    }
}

std::string compat_program() {
    const auto own = real_path("/proc/self/exe");
    return own.substr(0, own.rfind('/') + 1) + "ocf-ha-compat";
}

void forward_compat_call(char** argv) {
    const auto tool = called_name(argv[0]);
    if (!is_one_of(tool, compat_tool_names))
        return;
    const auto program = compat_program();
    ::execv(program.c_str(), argv);
    ::_exit(complain(tool, Code::error, fmt::format("cannot run {}: {}", program, error_text(errno))));
}

} // namespace ocfkit::ha
