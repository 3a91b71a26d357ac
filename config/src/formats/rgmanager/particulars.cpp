#include "particulars.hpp"

#include "formats/cib/reader.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::rgmanager {
namespace {

/// Of a failover domain's node. The lowest wins.
constexpr std::int64_t last_priority = 100;

void note_method(const schema::XmlDocument& document, pugi::xml_node method, const std::string& node,
                 const TextMap<pugi::xml_node>& devices, Draft& draft) {
    const auto use = method.child("device");
    const auto device = devices.find(use.attribute("name").value());
    if (!use.next_sibling("device").empty())
        draft.note_unmodelled("a fence method of several devices", document.span(method));
    if (!use.next_sibling("device").empty() || device == devices.end())
        return;
    NodeFence fence{node, device->second.attribute("agent").value(), {}, document.span(use)};
    for (const auto element : {use, device->second})
        for (const auto attribute : element.attributes()) {
            draft.budget.spend(1 + (fence.options.size() / 16), fence.span);
            if (!is_one_of(attribute.name(), "name agent") &&
                find_setting(fence.options, attribute.name()) == nullptr)
                fence.options.push_back({attribute.name(), attribute.value(), document.span(element)});
        }
    draft.cluster.particulars.fences.push_back(std::move(fence));
}

void note_recovery(pugi::xml_node service, ServicePolicy& policy) {
    const std::string_view recovery = service.attribute("recovery").value();
    if (is_one_of(recovery, "relocate disable"))
        policy.keys["on_fail"] = recovery == "relocate" ? "move" : "stop";
    // The failure that follows the last restart moves it.
    const auto restarts = parse_integer(service.attribute("max_restarts").value()).value_or(0);
    policy.keys["max_failures"] =
        std::to_string(restarts > 0 ? std::min(restarts, std::int64_t{infinity}) + 1 : 0);
    if (const std::string_view window = service.attribute("restart_expire_time").value();
        restarts > 0 && !window.empty() && window != "0")
        policy.keys["failure_window"] = window;
    if (!service.attribute("autostart").empty() && !is_set(service, "autostart"))
        policy.keys["state"] = "stopped";
}

} // namespace

bool is_set(pugi::xml_node element, const char* attribute) {
    const std::string_view value = element.attribute(attribute).value();
    return parse_integer(value).value_or(0) > 0 || same_ignoring_case(value, "yes");
}

void note_cluster(const schema::XmlDocument& document, Draft& draft) {
    const auto root = document.root();
    TextMap<pugi::xml_node> devices;
    for (const auto device : root.child("fencedevices").children("fencedevice"))
        devices.emplace(device.attribute("name").value(), device);
    for (const auto node : root.child("clusternodes").children("clusternode"))
        for (const auto method : node.child("fence").children("method"))
            note_method(document, method, node.attribute("name").value(), devices, draft);
    const auto manager = root.child("rm");
    for (const auto part :
         {root.child("quorumd"), manager.child("events"), manager.child("resource-defaults")})
        if (!part.first_child().empty() || !part.first_attribute().empty())
            draft.note_unmodelled(fmt::format("<{}>", part.name()), document.span(part));
    if (is_set(root.child("cman"), "two_node"))
        draft.note_unmodelled("two_node: one of two nodes goes on alone only with a witness",
                              document.span(root.child("cman")));
    for (const char* name : {"post_fail_delay", "clean_start"})
        if (is_set(root.child("fence_daemon"), name))
            draft.note_unmodelled(name, document.span(root.child("fence_daemon")));
    for (const char* name : {"disabled", "central_processing"})
        if (is_set(manager, name))
            draft.note_unmodelled(fmt::format("'{}' of <rm>", name), document.span(manager));
}

void note_policy(const schema::XmlDocument& document, pugi::xml_node service, pugi::xml_node domain,
                 const Reference& group, Draft& draft) {
    ServicePolicy policy{group.id, group.span};
    note_recovery(service, policy);
    if (std::string_view(service.attribute("recovery").value()) == "restart-disable")
        draft.note_unmodelled("restart-disable: the service moves, and is not disabled", group.span);
    for (const char* name : {"exclusive", "nfslock", "nfs_client_cache", "hardrecovery", "priority"})
        if (is_set(service, name))
            draft.note_unmodelled(fmt::format("'{}' of a service", name), group.span);
    if (is_set(domain, "nofailback"))
        policy.keys["failback"] = "false";
    for (const auto member : domain.children("failoverdomainnode")) {
        draft.budget.spend(1, document.span(member));
        const auto priority = is_set(domain, "ordered") ? member.attribute("priority").as_llong(1) : 1;
        policy.preferred.push_back(
            {member.attribute("name").value(),
             static_cast<int>(last_priority + 1 - std::clamp<std::int64_t>(priority, 0, last_priority))});
    }
    draft.cluster.particulars.policies.push_back(std::move(policy));
}

void note_steering(const schema::XmlDocument& document, pugi::xml_node resource, Draft& draft) {
    for (const auto attribute : resource.attributes())
        if (std::string_view(attribute.name()).starts_with("__") && is_set(resource, attribute.name()))
            draft.note_unmodelled(attribute.name(), document.span(resource));
    for (const auto action : resource.children("action"))
        draft.note_unmodelled("an <action>: give the resource a timeout or a monitor_interval",
                              document.span(action));
}

} // namespace ocfkit::config::rgmanager
