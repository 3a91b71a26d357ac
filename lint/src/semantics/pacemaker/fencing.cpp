#include "fencing.hpp"

#include <ocfkit/config/options.hpp>

#include <algorithm>
#include <set>

namespace ocfkit::lint {
namespace {

/// "alpha:1;beta=2,3", as pairs. A backslash protects a separator in a plug's name.
std::vector<std::pair<std::string, std::string>> host_map_entries(const std::string& text) {
    std::vector<std::pair<std::string, std::string>> entries;
    const auto plain = replace_all(replace_all(text, "\\ ", "_"), "\\:", "_");
    for (const auto entry : split(plain, "; \t\r\n"))
        if (const auto at = entry.find_first_of(":="); at != npos && at > 0)
            entries.emplace_back(lower(entry.substr(0, at)), entry.substr(at + 1));
    return entries;
}

void read_targets(FenceDevice& device) {
    const auto add_list = [&](const config::Setting* list) {
        if (list == nullptr)
            return;
        device.list = list;
        for (const auto name : split(list->value, ",; \t\r\n"))
            device.targets.emplace(lower(name), "");
    };
    const auto* check = device.parameter("pcmk_host_check");
    add_list(device.parameter("pcmk_host_list"));
    if (const auto* map = device.parameter("pcmk_host_map")) {
        device.list = device.list != nullptr ? device.list : map;
        for (auto& [node, plug] : host_map_entries(map->value))
            device.targets[node] = std::move(plug);
    }
    if (check != nullptr && !same_ignoring_case(check->value, "static-list")) {
        device.list = nullptr;
        return;
    }
    if (device.list == nullptr)
        device.list = check;
    if (device.list != nullptr)
        return;
    // The plugins of cluster-glue answer with these, and an agent with the names of its plugs.
    if (!device.type.starts_with("fence_"))
        add_list(device.parameter(device.parameter("hostlist") != nullptr ? "hostlist" : "hostname"));
    else if (device.agent != nullptr && !device.agent->controls_one_machine)
        add_list(device.plug);
    // A plugin can be told to find its nodes.
    if (device.targets.contains("auto"))
        device.list = nullptr;
}

} // namespace

const config::Setting* FenceDevice::parameter(std::string_view name) const {
    const auto* setting = variant != nullptr ? variant->parameter(name) : nullptr;
    return setting != nullptr && !setting->value.empty() ? setting : nullptr;
}

bool FenceDevice::acts() const {
    return !is_one_of(type, "fence_kdump fence_heuristics_ping external/kdumpcheck");
}

Milliseconds FenceDevice::delay_for(std::string_view node) const {
    Milliseconds total{};
    for (const auto* setting : {parameter("delay"), parameter("pcmk_delay_base")}) {
        if (setting == nullptr)
            continue;
        total += parse_duration(setting->value).value_or(Milliseconds());
        for (const auto& [name, delay] : host_map_entries(setting->value))
            if (lower(node).starts_with(name)) // so Pacemaker compares them
                return total + parse_duration(delay).value_or(Milliseconds());
    }
    return total;
}

Fencing::Fencing(const Model& model) : model_(model) {
    for (const auto id : model.structure.leaves())
        if (model.structure.is_fence_device(id))
            add_device(id);
    apply_negative_scores();
    find_members();
    for (const auto& level : model.structure.cluster.fencing_levels)
        if (!level.target.empty())
            named_levels_[lower(level.target)].push_back(&level);
        else
            other_levels_.emplace_back(
                &level, level.target_pattern.empty() ? std::nullopt : Pattern::compile(level.target_pattern));
}

void Fencing::add_device(ResourceId id) {
    const auto& structure = model_.structure;
    const std::string_view agent = structure.agent_of(id);
    const auto& variants = model_.instances.variants(id);
    FenceDevice device{.id = id,
                       .type = agent.substr(agent.find(':') + 1),
                       .agent = profiles::find_fence_agent(agent),
                       .variant = variants.empty() ? nullptr : &variants.front(),
                       .executors = model_.sure.placement.located(id).runs,
                       .is_disabled = structure.is_disabled(id),
                       .is_doubtful = variants.size() != 1};
    for (const auto& variant : variants)
        for (const auto* setting : variant.parameters) {
            const bool is_ours = lower(setting->name).starts_with("pcmk");
            const auto* option = config::find_option(config::fence_options(), setting->name);
            const bool is_faulty = option == nullptr || !option->fault_in(setting->value).empty();
            if ((is_ours && is_faulty) ||
                (setting->is_unknown &&
                 (is_ours || is_one_of(setting->name, "port plug delay hostlist hostname"))))
                device.is_doubtful = true;
        }
    for (const auto* plug : {device.parameter("port"), device.parameter("plug")})
        if (plug != nullptr && plug->value != "dynamic")
            device.plug = plug;
    read_targets(device);
    by_id_.emplace(structure[id].id, devices.size());
    devices.push_back(std::move(device));
}

/// Any score below 0 keeps a node from using a device, and not only a ban.
void Fencing::apply_negative_scores() {
    const auto& structure = model_.structure;
    std::map<std::pair<std::size_t, std::size_t>, std::int64_t> scores;
    for (std::size_t at = 0; at < structure.locations.size() && !devices.empty(); ++at)
        for (const auto& preference : structure.cluster.locations[at].preferences)
            if (const auto node = model_.instances.node_named(preference.node))
                for (const auto& set : structure.locations[at])
                    for (const auto id : set)
                        if (const auto device = by_id_.find(structure[id].id); device != by_id_.end())
                            scores[{device->second, *node}] += preference.score;
    for (const auto& [pair, score] : scores)
        if (score < 0) {
            auto node = NodeSet::none_of(model_.instances.nodes().size());
            node.insert(pair.second);
            devices[pair.first].executors = devices[pair.first].executors - node;
        }
}

void Fencing::find_members() {
    if (model_.instances.nodes_are_listed()) {
        for (const auto& node : model_.instances.nodes())
            if (node.kind == "cluster")
                members.push_back(node.name);
        return;
    }
    std::set<std::string> named;
    for (const auto& device : devices) {
        if (device.list == nullptr || device.is_doubtful || device.list == device.plug)
            return;
        for (const auto& [node, plug] : device.targets)
            if (!model_.structure.find(node)) // a remote node
                named.insert(node);
    }
    // One name is surely only a part of the cluster.
    if (named.size() > 1 && !model_.structure.cluster.gaps.may_lack_resources)
        members.assign(named.begin(), named.end());
}

bool Fencing::is_on(const Model& model) {
    // Whoever wrote it under a name that is too new has one finding for that.
    const auto was_meant_off = [](const config::SettingSet& set) {
        const auto* enabled = config::find_setting(set.settings, "fencing-enabled");
        return enabled != nullptr && config::parse_boolean(enabled->value) == false;
    };
    return model.semantics().has_cib() && !model.structure.leaves().empty() &&
           std::ranges::none_of(model.structure.cluster.properties, was_meant_off) &&
           model.structure.property("stonith-enabled", true) == Truth::yes;
}

bool Fencing::has_watchdog() const {
    const auto* timeout = model_.structure.property("stonith-watchdog-timeout").ruled;
    return timeout != nullptr && parse_duration(timeout->value) != Milliseconds() &&
           model_.structure.property("have-watchdog", true) != Truth::no;
}

std::size_t Fencing::member_count() const {
    const auto& corosync = model_.structure.cluster.surroundings.corosync;
    return corosync && !corosync->nodes.empty() ? corosync->nodes.size() : members.size();
}

const FenceDevice* Fencing::find(std::string_view id) const {
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? &devices[found->second] : nullptr;
}

std::vector<const config::FencingLevel*> Fencing::levels_of(const std::string& node) const {
    if (const auto named = named_levels_.find(lower(node)); named != named_levels_.end())
        return named->second;
    const auto index = model_.instances.node_named(node);
    std::vector<const config::FencingLevel*> levels;
    for (const auto& [level, pattern] : other_levels_) {
        bool fits = level->target_pattern.empty() || (pattern && pattern->matches(node));
        if (const auto& wanted = level->target_attribute) {
            const auto* actual =
                index ? config::find_setting(model_.instances.nodes()[*index].attributes, wanted->name)
                      : nullptr;
            fits = actual != nullptr && actual->value == wanted->value;
        }
        if (fits)
            levels.push_back(level);
    }
    return levels;
}

std::vector<FenceAttempt> Fencing::attempts_on(const std::string& node) const {
    std::vector<FenceAttempt> attempts;
    auto levels = levels_of(node);
    std::ranges::stable_sort(levels, {}, &config::FencingLevel::index);
    for (const auto* level : levels) {
        auto& attempt = attempts.emplace_back(FenceAttempt{.level = level});
        for (const auto& name : level->devices)
            attempt.devices.push_back(find(name.id));
    }
    if (levels.empty())
        for (const auto& device : devices)
            if (device.lists(node))
                attempts.push_back({{&device}});
    return attempts;
}

bool Fencing::is_usable_against(const FenceDevice& device, std::string_view node) const {
    if (!model_.instances.nodes_are_listed())
        return true;
    const auto& nodes = model_.instances.nodes();
    for (std::size_t at = 0; at < nodes.size(); ++at)
        if (device.executors.contains(at) && nodes[at].kind == "cluster" && nodes[at].name != node)
            return true;
    return false;
}

bool Fencing::succeeds(const FenceAttempt& attempt, std::string_view node) const {
    const auto works = [&](const FenceDevice* device) {
        return device != nullptr && !device->is_disabled && device->lists(node) &&
               is_usable_against(*device, node);
    };
    return std::ranges::all_of(attempt.devices, works) &&
           std::ranges::any_of(attempt.devices, &FenceDevice::acts);
}

std::string policy_without_quorum(const Structure& structure) {
    const auto policy = structure.property("no-quorum-policy");
    if (policy.ruled == nullptr)
        return "stop";
    return policy.plain != policy.ruled || policy.ruled->is_unknown ? "" : lower(policy.ruled->value);
}

std::vector<ResourceId> shared_storage(const Model& model) {
    const auto is_storage = [](const Variant& variant) {
        const auto is_disk = [](const profiles::Key& key) {
            return is_one_of(key.kind, "block-device volume-group zfs-pool md-array md-configuration "
                                       "iscsi-session libvirt-domain xen-definition");
        };
        const auto is_shared = [](const profiles::Provision& provision) {
            return provision.declared->shared || provision.declared->kind == "dlm";
        };
        return std::ranges::any_of(variant.instance.keys, is_disk) ||
               std::ranges::any_of(variant.instance.provisions, is_shared);
    };
    std::vector<ResourceId> found;
    for (const auto id : model.structure.leaves())
        if ((model.structure.is_promotable(id) ||
             std::ranges::any_of(model.instances.variants(id), is_storage)) &&
            model.sure.placement.nodes({id}).size() > 1)
            found.push_back(id);
    return found;
}

} // namespace ocfkit::lint
