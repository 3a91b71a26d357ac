// What only rgmanager, drbd-reactor and Proxmox have.
#include "translation.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <utility>

namespace ocfkit::lint::importing {
namespace {

struct Replacement {
    std::string_view type;
    std::string_view agent;
    std::string_view parameters; ///< each as THEIRS=OURS, or as THEIRS= if it needs none
};

constexpr std::string_view mount_parameters =
    "name= repeated= mountpoint=directory device=device fstype=fstype options=options";
constexpr auto replacements = std::to_array<Replacement>({
    {"ip", "ocf:heartbeat:IPaddr2", "address=ip prefix=cidr_netmask prefer_interface=nic"},
    {"fs", "ocf:heartbeat:Filesystem", mount_parameters},
    {"clusterfs", "ocf:heartbeat:Filesystem", mount_parameters},
    {"netfs", "ocf:heartbeat:Filesystem", mount_parameters},
});

/// Brings rgmanager's way to write an address or a share into that of the table.
void reshape(std::string_view type, std::vector<Setting>& parameters) {
    const auto find = [&](std::string_view name) {
        return std::ranges::find(parameters, name, &Setting::name);
    };
    if (const auto address = find("address");
        address != parameters.end() && address->value.find('/') != npos) {
        const Setting prefix{"prefix", address->value.substr(address->value.find('/') + 1), address->span};
        address->value.erase(address->value.find('/'));
        parameters.push_back(prefix);
    }
    const auto share = find("export");
    if (const auto host = find("host");
        type == "netfs" && host != parameters.end() && share != parameters.end()) {
        const auto kind = find("fstype");
        const bool is_cifs = kind != parameters.end() && kind->value == "cifs";
        *host = {"device",
                 fmt::format("{}{}{}{}", is_cifs ? "//" : "", host->value, is_cifs ? "/" : ":", share->value),
                 host->span};
        const Setting usual{"fstype", "nfs", host->span};
        const bool lacks_kind = kind == parameters.end();
        parameters.erase(share);
        if (lacks_kind)
            parameters.push_back(usual);
    }
}

std::size_t add_guest(Translation& work, const std::string& id, Span span) {
    const auto kind = id.substr(0, id.find(':'));
    const auto number = id.substr(id.find(':') + 1);
    ServiceTable service{{work.service_names.take(id), span}};
    ResourceTable guest{{"guest", span}};
    guest.set_text("agent", "ocf:proxmox:" + kind);
    guest.set_values("params", {{"vmid", number}});
    guest.lose(
        {},
        fmt::format("how to run the guest: ocfkit has no agent for Proxmox, so install one as ocf:proxmox:{}",
                    kind));
    service.resources.push_back(std::move(guest));
    work.outline.services.push_back(std::move(service));
    return work.outline.services.size() - 1;
}

} // namespace

void replace_rgmanager_agent(std::string& agent, std::vector<Setting>& parameters, ResourceTable& resource,
                             ServiceTable& service) {
    constexpr std::string_view provider = "ocf:rgmanager:";
    if (!agent.starts_with(provider))
        return;
    const auto type = agent.substr(provider.size());
    if (const auto* file = config::find_setting(parameters, "file");
        type == "script" && file != nullptr && file->value.find("/init.d/") != npos) {
        agent = "lsb:" + file->value.substr(file->value.rfind('/') + 1);
        return;
    }
    const auto* replacement = std::ranges::find(replacements, type, &Replacement::type);
    if (replacement == replacements.end()) {
        std::erase_if(parameters, [](const Setting& setting) { return setting.name == "repeated"; });
        service.hold(resource.span,
                     fmt::format("rgmanager's agent for <{}>: install it as {}, or choose a stock agent",
                                 type, agent));
        return;
    }
    agent = replacement->agent;
    resource.remark(fmt::format("This stock agent takes the place of rgmanager's for <{}>", type));
    reshape(type, parameters);
    const auto names = split(replacement->parameters);
    std::erase_if(parameters, [&](Setting& setting) {
        const auto name = std::ranges::find_if(
            names, [&](std::string_view pair) { return pair.starts_with(setting.name + "="); });
        if (name == names.end())
            resource.lose(setting.span,
                          fmt::format("'{}' of <{}>: see what {} offers", setting.name, type, agent));
        else
            setting.name = name->substr(name->find('=') + 1);
        return name == names.end() || setting.name.empty();
    });
}

void carry_policy(const config::ServicePolicy& policy, ServiceTable& service) {
    using namespace std::chrono_literals;
    for (const auto& [key, value] : policy.keys) {
        const Setting setting{key, value, policy.span};
        if (key == "state") {
            service.state = value == "stopped"    ? Requested::stopped
                            : value == "disabled" ? Requested::disabled
                            : value == "ignored"  ? Requested::ignored
                                                  : Requested::started;
        } else if (key == "on_fail") {
            for (auto& resource : service.resources)
                resource.set_text(key, value);
        } else if (key == "failure_window") {
            if (const auto window = duration_in(&setting, 1s, 30 * 24h, service))
                service.set_duration(key, *window);
        } else if (const auto count = parse_integer(value)) {
            if (*count > highest_count)
                service.lose(policy.span,
                             fmt::format("{}: ocf-ha counts to {}", shown(setting), highest_count));
            service.set(key, std::to_string(std::min<std::int64_t>(*count, highest_count)));
        } else {
            service.set(key, value);
        }
    }
}

void carry_guests(Translation& work) {
    auto& services = work.outline.services;
    TextMap<std::size_t> guests;
    for (const auto& policy : work.cluster.particulars.policies)
        if (policy.is_guest)
            carry_policy(policy,
                         services[guests[policy.service] = add_guest(work, policy.service, policy.span)]);
    // Without resources.cfg, the rules alone tell of the guests.
    const bool are_listed = !guests.empty();
    for (auto rule : work.cluster.affinity_rules) {
        for (const auto& id : std::exchange(rule.services, {})) {
            if (!are_listed && !guests.contains(id))
                guests[id] = add_guest(work, id, rule.span);
            if (guests.contains(id))
                rule.services.push_back(services[guests[id]].name);
        }
        std::erase_if(rule.nodes, [&](const RankedNode& node) {
            return std::ranges::find(work.outline.nodes, node.name, &Table::name) == work.outline.nodes.end();
        });
        const auto is_high = [](const RankedNode& node) { return node.priority > highest_count; };
        if (rule.services.empty() || (rule.kind == AffinityRule::Kind::nodes && rule.nodes.empty()) ||
            std::ranges::any_of(rule.nodes, is_high))
            work.outline.top.lose(
                rule.span,
                fmt::format("the rule {}, which has no known guest or node, or a priority above {}", rule.id,
                            highest_count));
        else
            work.add_rule(rule.id, rule.span, rule);
    }
}

} // namespace ocfkit::lint::importing
