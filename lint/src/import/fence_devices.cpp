// Pacemaker's devices serve nodes, whereas each of ocf-ha's nodes names its own agents.
#include "semantics/pacemaker/fencing.hpp"
#include "translation.hpp"

#include <ocfkit/profiles/fence_agents.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace ocfkit::lint::importing {
namespace {

/// They say which nodes a device is for, or steer actions and races that ocf-ha does not have.
constexpr std::string_view settled_options =
    "pcmk_host_list pcmk_host_map pcmk_host_check pcmk_host_argument pcmk_off_timeout pcmk_reboot_timeout "
    "pcmk_delay_max stonith-timeout pcmk_action_limit pcmk_on_action pcmk_on_timeout pcmk_on_retries "
    "pcmk_list_action "
    "pcmk_list_timeout pcmk_list_retries pcmk_monitor_action pcmk_monitor_timeout pcmk_monitor_retries "
    "pcmk_status_action pcmk_status_timeout pcmk_status_retries";

/// A node's fence agents, as they are found.
class NodeAgents {
public:
    explicit NodeAgents(Table& node) : node_(node) {}

    /// `device` names the files of its secrets.
    void add(const config::NodeFence& fence, std::string_view device, const Setting* timeout) {
        using namespace std::chrono_literals;
        const auto fault = profiles::known_fence_agent_fault(fence.agent);
        if (!fault.empty() || !fence.agent.starts_with("fence_") || !is_key(fence.agent))
            return node_.lose(fence.span,
                              fmt::format("fencing by {}, which {}", fence.agent,
                                          fault.empty() ? "ocf-ha cannot run: choose a program of "
                                                          "fence-agents, such as fence_sbd or fence_ipmilan"
                                                        : fault));
        Values options;
        Values secrets;
        sort_options(fence, device, options, secrets);
        if (const std::tuple whole(fence.agent, options, secrets); !known_.insert(whole).second)
            return;
        if (known_.size() > 2)
            return node_.lose(fence.span, "a third way to fence this node: ocf-ha tries two");
        const std::string prefix = known_.size() == 1 ? "fence_" : "second_fence_";
        node_.set_text(prefix + "agent", fence.agent);
        node_.set_values(prefix + "options", std::move(options));
        node_.set_values(prefix + "secrets", std::move(secrets));
        if (const auto limit = duration_in(timeout, 1s, 1h, node_))
            node_.set_duration(prefix + "agent_timeout", *limit);
    }

private:
    void sort_options(const config::NodeFence& fence, std::string_view device, Values& options,
                      Values& secrets) {
        for (const auto& option : fence.options) {
            if (is_one_of(option.name, "action pcmk_reboot_action pcmk_off_action") &&
                is_one_of(option.value, "off reboot"))
                continue;
            if (option.name == "action" || option.name.starts_with("pcmk_") ||
                is_one_of(option.name, "provides priority"))
                node_.lose(option.span, shown(option) + ": only the master fences, at once, and by 'off'");
            else if (is_key(option.name) && (holds_secret(option) || option.value == "lrm://"))
                secrets.emplace_back(option.name, secret_file(option, device, node_));
            else if (option.value.find_first_of("\r\n") != npos)
                node_.lose(option.span, "a fence option of several lines");
            else if (can_write(option, "a fence option", node_))
                options.emplace_back(option.name, option.value);
        }
    }

    Table& node_;
    std::set<std::tuple<std::string, Values, Values>> known_;
};

/// With the options that Pacemaker's fencer would give it for this node.
config::NodeFence call_of(const FenceDevice& device, const std::string& node, Span span) {
    config::NodeFence fence{node, std::string(device.type), {}, span};
    const auto delay = device.delay_for(node);
    const bool can_delay = device.agent != nullptr && device.agent->declares("delay");
    for (const auto* setting : device.variant->parameters) {
        const bool is_idle = (setting->name.starts_with("pcmk_delay_") && same_value(setting->value, "0")) ||
                             (setting->name.ends_with("_retries") && setting->name.starts_with("pcmk_") &&
                              setting->value == "2") ||
                             (is_one_of(setting->name, "port plug") && setting->value == "dynamic");
        if (!is_idle && !is_one_of(setting->name, settled_options) &&
            !(can_delay && is_one_of(setting->name, "delay pcmk_delay_base")))
            fence.options.push_back(*setting);
    }
    if (can_delay && delay > Milliseconds(0))
        fence.options.push_back(
            {"delay", std::to_string(std::chrono::ceil<std::chrono::seconds>(delay).count()), span});
    const auto target = device.targets.find(lower(node));
    const bool is_mapped = target != device.targets.end() && !target->second.empty();
    const auto* argument = device.parameter("pcmk_host_argument");
    const auto name = argument != nullptr ? argument->value : "plug";
    const bool is_given =
        is_one_of(name, "port plug") ? device.plug != nullptr : device.parameter(name) != nullptr;
    if (!is_given && name != "none" && (is_mapped || !is_one_of(name, "port plug nodename")))
        fence.options.push_back({name, is_mapped ? target->second : node, span});
    return fence;
}

const Setting* timeout_of(const Translation& work, const FenceDevice& device) {
    for (const char* name : {"pcmk_off_timeout", "pcmk_reboot_timeout", "stonith-timeout"})
        if (const auto* setting = device.parameter(name))
            return setting;
    const auto* general = work.structure.property("stonith-timeout").plain;
    return general != nullptr && !same_value(general->value, "60s") ? general : nullptr;
}

/// Why ocf-ha must not use it for this node. Empty if it may.
std::string_view objection_to(const Translation& work, const FenceDevice& device) {
    const auto* map = device.parameter("pcmk_host_map");
    if (device.is_doubtful || (map != nullptr && map->value.find('\\') != npos))
        return "rules, variables, escapes or a slip hide some of its options";
    if (!device.acts())
        return "it only watches, and cuts no power";
    if (device.list == nullptr && work.nodes.size() > 1 &&
        (device.plug != nullptr || (device.agent != nullptr && device.agent->controls_one_machine)))
        return "it switches one machine, and does not say which node that is";
    return "";
}

void carry_attempt(Translation& work, const FenceAttempt& attempt, Table& node, NodeAgents& agents) {
    const auto* device = attempt.devices.size() == 1 ? attempt.devices[0] : nullptr;
    if (device == nullptr)
        return node.lose(attempt.level->span,
                         "a fencing level that is not one device: an agent must do it alone");
    const auto& resource = work.structure[device->id];
    if (device->is_disabled || !device->lists(node.name))
        return;
    if (device->type == "fence_watchdog")
        return node.ask(resource.span, "give this node's daemon its watchdog");
    // A level names its node, so its device need not.
    if (const auto objection = objection_to(work, *device);
        !objection.empty() &&
        (attempt.level == nullptr || attempt.level->target.empty() || device->is_doubtful || !device->acts()))
        return node.lose(resource.span, fmt::format("the fence device {}: {}", resource.id, objection));
    work.structure.budget.spend(device->variant->parameters.size() + (work.nodes.size() / 16), resource.span);
    agents.add(call_of(*device, node.name, resource.span),
               is_key(resource.id) ? resource.id : Names().take(resource.id), timeout_of(work, *device));
    for (std::size_t at = 0; at < work.nodes.size(); ++at)
        if (const auto& other = work.outline.nodes[at].name;
            other != node.name && work.nodes[at] != npos && !device->executors.contains(work.nodes[at]))
            return node.lose(resource.span,
                             fmt::format("that {} may not use {}: whichever node is the master fences", other,
                                         resource.id));
}

void carry_devices(Translation& work) {
    const Fencing fencing(work.model);
    if (!work.is_fencing_on()) {
        for (const auto& device : fencing.devices)
            work.outline.cluster.remark(fmt::format("The fence device {} is left out, since fencing was off",
                                                    work.structure[device.id].id));
        return;
    }
    std::set<const FenceDevice*> used;
    for (auto& node : work.outline.nodes) {
        NodeAgents agents(node);
        work.structure.budget.spend(fencing.devices.size() / 16, node.span);
        for (const auto& attempt : fencing.attempts_on(node.name)) {
            used.insert(attempt.devices.begin(), attempt.devices.end());
            carry_attempt(work, attempt, node, agents);
        }
    }
    for (const auto& device : fencing.devices) {
        const auto& resource = work.structure[device.id];
        if (device.is_disabled)
            work.outline.cluster.remark(
                fmt::format("The fence device {} is left out, since it was disabled", resource.id));
        else if (!used.contains(&device))
            work.outline.cluster.lose(
                resource.span,
                fmt::format("the fence device {}, which is for none of these nodes", resource.id));
    }
}

} // namespace

void carry_fencing(Translation& work) {
    carry_devices(work);
    const auto& fences = work.cluster.particulars.fences;
    for (auto& node : work.outline.nodes) {
        NodeAgents agents(node);
        work.structure.budget.spend(fences.size() / 16, node.span);
        int count = 0;
        for (const auto& fence : fences)
            if (fence.node == node.name)
                agents.add(fence, fmt::format("fence-{}-{}", node.name, ++count), nullptr);
    }
}

} // namespace ocfkit::lint::importing
