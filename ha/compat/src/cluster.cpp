#include "cluster.hpp"

#include "call.hpp"

#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <sys/utsname.h>

namespace ocfkit::ha {
namespace {

constexpr std::size_t longest_attribute = 16U << 10U;
constexpr std::int64_t usual_action_timeout = 20'000;

void check_is_storable(const std::string& name, const std::string& value) {
    const auto text = replace_all(replace_all(name + " " + value, "\n", " "), "\t", " ");
    if (text.size() > longest_attribute || printable(text) != text)
        throw CallFailure(CallFailure::Code::usage, "an attribute must be UTF-8 text of at most 16 KiB");
    if (value.starts_with("value++") || value.starts_with("value+="))
        throw CallFailure(CallFailure::Code::unsupported, "increments are not supported");
}

std::string variable_or_empty(const char* name) {
    return environment_variable(name).value_or("");
}

/// Most of the action's time is left for its own work.
Milliseconds patience_of_action() {
    const auto timeout = parse_integer(variable_or_empty("OCF_RESKEY_CRM_meta_timeout"));
    return Milliseconds(std::clamp<std::int64_t>(timeout.value_or(usual_action_timeout) / 4, 100, 60'000));
}

} // namespace

std::string own_node() {
    auto node = variable_or_empty(node_variable);
    if (node.empty() || !environment_variable(node_folder_variable))
        throw CallFailure(CallFailure::Code::no_cluster, "it serves only agents that ocf-ha runs");
    return node;
}

std::string resource_id(const std::string& named) {
    const auto instance = named.empty() ? variable_or_empty("OCF_RESOURCE_INSTANCE") : named;
    if (instance.empty())
        throw CallFailure(CallFailure::Code::usage,
                          "no resource is named, and OCF_RESOURCE_INSTANCE is not set");
    return instance.substr(0, instance.find(':'));
}

void report_unanswered(const std::string& call, const std::string& why) {
    const auto folder = environment_variable(node_folder_variable);
    const auto type = environment_variable("OCF_RESOURCE_TYPE");
    if (folder && type)
        ask_daemon(
            NodeFolder(*folder),
            {ToolRequest::Kind::unanswered,
             patience_of_action(),
             {variable_or_empty("OCF_RESOURCE_INSTANCE"),
              fmt::format("ocf:{}:{}", variable_or_empty("OCF_RESOURCE_PROVIDER"), *type), call, why}});
}

Cluster::Cluster(ToolRequest::Kind depth)
    : node_(own_node()), folder_(variable_or_empty(node_folder_variable)) {
    ask_daemon(folder_, {depth, patience_of_action()});
    picture_ = folder_.picture();
    picture_.nodes.try_emplace(node_);
}

int Cluster::id_of(const std::string& node) const {
    return 1 + static_cast<int>(std::distance(picture_.nodes.begin(), picture_.nodes.find(node)));
}

// Some agents put names in lower case. Those that cannot ask Pacemaker for the node's name use the host's.
std::string Cluster::resolve(const std::string& name) const {
    if (picture_.nodes.contains(name))
        return name;
    for (const auto& [known, node] : picture_.nodes)
        if (same_ignoring_case(known, name))
            return known;
    utsname host{};
    ::uname(&host);
    if (name.empty() || same_ignoring_case(name, host.nodename))
        return node_;
    throw CallFailure(CallFailure::Code::no_such, fmt::format("there is no node {}", name));
}

Attributes Cluster::attributes(const std::string& node, Lifetime lifetime) const {
    const auto& known = picture_.nodes.at(node);
    auto all = node == node_                  ? folder_.attributes(lifetime).value_or(Attributes())
               : lifetime == Lifetime::reboot ? known.reboot
                                              : known.forever;
    if (lifetime == Lifetime::forever)
        all.insert(known.configured.begin(), known.configured.end());
    return all;
}

// A node that has lost the store must still be able to stop its resources, so a change of its own attributes
// cannot depend on the store. The daemon delivers it when it can.
void Cluster::set(const std::string& node, Lifetime lifetime, const std::string& name,
                  const std::optional<std::string>& value) const {
    if (node != node_)
        return change({lifetime == Lifetime::reboot ? "reboot" : "forever", node, name}, value);
    check_is_storable(name, value.value_or(""));
    const bool has_changed = folder_.edit(lifetime, [&](std::optional<Attributes>& own) {
        if (value)
            (own ? *own : own.emplace())[name] = *value;
        else if (own)
            own->erase(name);
    });
    if (has_changed)
        ask_daemon(folder_, {ToolRequest::Kind::sync, patience_of_action()});
}

void Cluster::set_property(const std::string& name, const std::optional<std::string>& value) const {
    change({"cluster", "", name}, value);
}

void Cluster::change(Fields words, const std::optional<std::string>& value) const {
    check_is_storable(words.back(), value.value_or(""));
    if (value)
        words.push_back(*value);
    if (const auto fault = ask_daemon(folder_, {ToolRequest::Kind::change, patience_of_action(), words});
        !fault.empty())
        throw CallFailure(CallFailure::Code::no_cluster, "the change is not known to be stored: " + fault);
}

} // namespace ocfkit::ha
