#include "rule.hpp"

#include "semantics/pacemaker/fencing.hpp"
#include "shared_finding.hpp"

#include <ocfkit/base/secrets.hpp>

#include <algorithm>
#include <set>

namespace ocfkit::lint {
namespace {
namespace unfenceable_node {

constexpr std::string_view page = R"(
Pacemaker recovers a lost node's resources only after it has fenced that node. If no device can, they
stay down until someone confirms by hand that the node is off. This is a warning, which gives the cause:

- No `pcmk_host_list` or `pcmk_host_map` has the node's name. A short name does not match a full one.
- The device is disabled, or location constraints leave it to no other node. Any negative score does so.
- Each of the node's fencing levels has a device that is missing, or that cannot fence it.
- Its only device watches, as `fence_kdump` does, and never acts.
- Its device is `fence_scsi` or `fence_mpath`, and lacks `provides=unfencing`, so no key is there to revoke.

It is worse if fencing succeeds on the wrong machine. So it is also a warning if two nodes lead to one
address and plug, as they do when an IPMI device does not say which node it is for. A fencing level that
names no node or no fence device is reported too.

A device that finds its nodes by itself is taken to fence them all, and so is sbd's watchdog.

Wrong, for the nodes alpha.example.com and beta.example.com:

    pcmk_host_map="alpha:vm1;beta:vm2"

Right:

    pcmk_host_map="alpha.example.com:vm1;beta.example.com:vm2"
)";

std::string short_name(std::string_view node) {
    return lower(node.substr(0, node.find('.')));
}

/// Why a node cannot be fenced. Nodes with the same `why` share a finding.
struct Cause {
    std::string why;
    std::string advice;
    const FenceDevice* device = nullptr;
    Label label;
};

class Search {
public:
    Search(const Model& model, Findings& findings)
        : model_(model), structure_(model.structure), fencing_(model), findings_(findings) {}

    void run() {
        const bool is_whole = !structure_.cluster.gaps.may_lack_resources;
        if (is_whole && model_.instances.nodes_are_listed())
            check_levels();
        if (fencing_.devices.empty())
            return;
        for (const auto& node : targets()) {
            const auto attempts = fencing_.attempts_on(node);
            const auto first = std::ranges::find_if(
                attempts, [&](const FenceAttempt& attempt) { return fencing_.succeeds(attempt, node); });
            if (first == attempts.end() && is_whole && !fencing_.has_watchdog())
                note(node, attempts.empty() ? unlisted(node) : obstacle(attempts.back(), node));
            // A later level may well switch off a whole rack.
            for (auto attempt = first; attempt != attempts.end(); ++attempt)
                if (attempt == first || (attempt->level == nullptr && fencing_.succeeds(*attempt, node)))
                    for (const auto* device : attempt->devices)
                        note_machine(*device, node);
        }
        for (auto& [why, entry] : stranded_) {
            auto& [nodes, finding] = entry;
            finding.message = "no device can fence " + enumerate(nodes);
            finding.failure = "when such a node is lost, its resources never start elsewhere";
            findings_.push_back(std::move(finding));
        }
        report_confusion();
        report_missing_unfencing();
    }

private:
    [[nodiscard]] std::vector<std::string> targets() const {
        auto nodes = fencing_.members.size() > 1 ? fencing_.members : std::vector<std::string>();
        // A guest or a container is fenced by stopping it.
        for (const auto& node : model_.instances.nodes())
            if (node.kind == "remote" && structure_.find(node.name) && model_.instances.nodes_are_listed())
                nodes.push_back(node.name);
        std::erase_if(nodes, config::holds_unknown);
        return nodes;
    }

    void check_levels() {
        SharedFinding no_node;
        SharedFinding no_device;
        std::set<std::string_view> seen;
        const auto add = [&](SharedFinding& finding, const std::string& name, Span where) {
            if (config::holds_unknown(name) || !seen.insert(name).second)
                return;
            finding.resources.push_back(name);
            finding.show({where});
        };
        for (const auto& level : structure_.cluster.fencing_levels) {
            if (!level.target.empty() && !model_.instances.node_named(level.target))
                add(no_node, level.target, level.span);
            for (const auto& name : level.devices)
                if (fencing_.find(name.id) == nullptr && name.id != "watchdog")
                    add(no_device, name.id, level.span);
        }
        no_node.message =
            no_node.subject("has a fencing level, and is no node", "have fencing levels, and are no nodes");
        no_node.failure = "such a level is never used";
        no_device.message = no_device.subject("is in a fencing level, and is no fence device",
                                              "are in fencing levels, and are no fence devices");
        no_device.failure = "such a level always fails";
        for (auto* finding : {&no_node, &no_device})
            if (!finding->labels.empty())
                findings_.push_back(std::move(*finding));
    }

    [[nodiscard]] Cause misnamed(const FenceDevice& device, const std::string& node) const {
        const auto is_alike = [&](const auto& target) {
            return short_name(target.first) == short_name(node);
        };
        if (!std::ranges::any_of(device.targets, is_alike))
            return {};
        return {"a short name does not match a full one", "spell each node exactly as the cluster does",
                &device, label_of(*device.list)};
    }

    [[nodiscard]] Cause unlisted(const std::string& node) const {
        for (const auto& device : fencing_.devices)
            if (auto cause = misnamed(device, node); cause.device != nullptr)
                return cause;
        // The likeliest to be meant for it names something that is no node.
        const auto has_stranger = [&](const FenceDevice& device) {
            return device.targets.empty() || std::ranges::any_of(device.targets, [&](const auto& target) {
                       return !model_.instances.node_named(target.first);
                   });
        };
        const auto found = std::ranges::find_if(fencing_.devices, has_stranger);
        const auto& device = found != fencing_.devices.end() ? *found : fencing_.devices.back();
        return {device.list == device.plug ? "a plug does not tell Pacemaker which node it is for"
                                           : "no device has it among its nodes",
                "add it to a device's pcmk_host_list, or as NODE:PLUG to its pcmk_host_map", &device,
                label_of(*device.list)};
    }

    [[nodiscard]] Cause obstacle(const FenceAttempt& attempt, const std::string& node) const {
        for (const auto* device : attempt.devices) {
            if (device == nullptr) // check_levels has reported it
                return {};
            const auto& resource = structure_[device->id];
            if (!device->lists(node)) {
                auto cause = misnamed(*device, node);
                return cause.device != nullptr ? cause
                                               : Cause{"a device of its fencing level is not for this node",
                                                       "correct the level, or the device's list of nodes",
                                                       device,
                                                       {attempt.level->span}};
            }
            if (device->is_disabled)
                return {"its device is disabled", "enable the device", device,
                        label_of(*structure_.meta(device->id, "target-role").plain)};
            if (!fencing_.is_usable_against(*device, node))
                return {"location constraints let no other node use its device",
                        "allow the device on the other nodes, with a score of 0 or more",
                        device,
                        {resource.span}};
        }
        if (attempt.devices.empty())
            return {};
        return {"its device only watches, and never switches a node off",
                "add a device that does, in a later fencing level",
                attempt.devices.front(),
                {structure_[attempt.devices.front()->id].span}};
    }

    void note(const std::string& node, Cause cause) {
        if (cause.device == nullptr)
            return;
        auto& [nodes, finding] = stranded_[cause.why];
        nodes.push_back(node);
        finding.add(structure_[cause.device->id], std::move(cause.label));
        finding.why = std::move(cause.why);
        finding.advice = std::move(cause.advice);
    }

    /// Notes which machine the device switches when it is asked to fence this node.
    void note_machine(const FenceDevice& device, const std::string& node) {
        if (device.agent == nullptr || device.is_doubtful || device.agent->leaves_power_on ||
            !device.acts() || device.parameter("pcmk_host_argument") != nullptr)
            return;
        const auto mapped = device.targets.find(lower(node));
        std::string machine = mapped != device.targets.end() ? mapped->second : "";
        const bool has_address = device.parameter("ip") != nullptr || device.parameter("ipaddr") != nullptr;
        if (device.plug != nullptr)
            machine = device.plug->value;
        else if ((device.agent->controls_one_machine && has_address) || device.type == "external/ipmi")
            machine = "its own";
        if (machine.empty() || (!device.type.starts_with("fence_") && device.type != "external/ipmi"))
            return;
        for (const auto* setting : device.variant->parameters) {
            if (setting->name.starts_with("pcmk_") || is_one_of(setting->name, "delay port plug hostname"))
                continue;
            if (setting->is_unknown && !is_secret_name(setting->name))
                return;
            if (!is_secret_name(setting->name))
                machine += fmt::format("\n{}={}", setting->name, setting->value);
        }
        machines_[fmt::format("{} {}", device.type, machine)].emplace_back(&device, node);
    }

    void report_missing_unfencing() {
        const auto asks_for_it = [&](ResourceId id) {
            const auto* required = structure_.meta(id, "requires").ruled;
            return required != nullptr && same_ignoring_case(required->value, "unfencing");
        };
        SharedFinding finding;
        for (const auto& device : fencing_.devices)
            if (is_one_of(device.type, "fence_scsi fence_mpath") && !device.is_disabled &&

                structure_.meta(device.id, "provides").ruled == nullptr)
                finding.add(structure_[device.id], {structure_[device.id].span});
        if (finding.resources.empty() || std::ranges::any_of(structure_.leaves(), asks_for_it))
            return;
        finding.message = finding.subject("lacks", "lack") + " the meta-attribute provides=unfencing";
        finding.failure = "no node registers its key before it starts resources, so fencing cuts nothing off";
        finding.advice = "add it; as a parameter it does not count";
        findings_.push_back(std::move(finding));
    }

    void report_confusion() {
        SharedFinding finding;
        std::set<std::string> nodes;
        std::set<ResourceId> devices;
        for (const auto& [machine, uses] : machines_) {
            if (uses.front().second == uses.back().second)
                continue;
            for (const auto& [device, node] : uses) {
                nodes.insert(node);
                if (const auto& resource = structure_[device->id]; devices.insert(device->id).second)
                    finding.add(resource,
                                device->list != nullptr
                                    ? label_of(*device->list)
                                    : Label{resource.span, "this does not say which node it is for"});
            }
        }
        if (nodes.empty())
            return;
        finding.message =
            fmt::format("{} the same machine to fence {}", finding.subject("switches", "switch"),
                        enumerate({nodes.begin(), nodes.end()}));
        finding.failure = "fencing succeeds on the wrong machine, while the lost node runs on";
        finding.advice = "give each node its own address or plug, and name that node alone in pcmk_host_list";
        findings_.push_back(std::move(finding));
    }

    const Model& model_;
    const Structure& structure_;
    const Fencing fencing_;
    Findings& findings_;
    std::map<std::string, std::pair<std::vector<std::string>, SharedFinding>> stranded_;
    std::map<std::string, std::vector<std::pair<const FenceDevice*, std::string>>> machines_;
};

void check(const Model& model, Findings& findings) {
    if (Fencing::is_on(model))
        Search(model, findings).run();
}

} // namespace unfenceable_node
} // namespace

extern const Rule unfenceable_node_rule{
    {"unfenceable-node", "No device can fence a node", unfenceable_node::page}, unfenceable_node::check};

} // namespace ocfkit::lint
