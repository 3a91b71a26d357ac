#include "rule.hpp"
#include "shared_finding.hpp"

#include <algorithm>
#include <array>

namespace ocfkit::lint {
namespace {
namespace deprecated_option {

constexpr std::string_view page = R"(
Pacemaker warns that it will drop this option, or has dropped it and now ignores it. This is a warning,
given once for each name. It covers:

- the properties `default-resource-stickiness`, `default-action-timeout` and `is-managed-default`, which
  Pacemaker 2 dropped, unless the configuration is known to be for Pacemaker 1
- `stonith-action=poweroff`, `remove-after-stop`, `restart-type`, and a group's `ordered` and `collocated`
- `master-max`, `master-node-max` and the roles `Master` and `Slave`, if it is known to be for Pacemaker 3

Wrong:

    property default-resource-stickiness=100

Right:

    rsc_defaults resource-stickiness=100
)";

using config::Setting;

struct Retired {
    std::string_view name;
    std::string_view values; ///< empty for any
    int deprecated_in = 2;
    int dropped_in = 0; ///< 0 if no release has dropped it
    std::string_view advice;
};

constexpr auto properties = std::to_array<Retired>({
    {"default-resource-stickiness", "", 2, 2, "set resource-stickiness among the resource defaults"},
    {"is-managed-default", "", 2, 2, "set is-managed among the resource defaults"},
    {"default-action-timeout", "", 2, 2, "set timeout among the operation defaults"},
    {"stonith-action", "poweroff", 2, 3, "write off"},
    {"remove-after-stop", "true yes on y 1", 2, 3, "remove it"},
});
constexpr auto of_resources = std::to_array<Retired>({
    {"restart-type", "restart", 2, 0, "remove it"},
    {"master-max", "", 3, 0, "write promoted-max"},
    {"master-node-max", "", 3, 0, "write promoted-node-max"},
    {"target-role", "master slave", 3, 0, "write Promoted or Unpromoted"},
});
constexpr auto of_groups = std::to_array<Retired>({
    {"ordered", "false no off n 0", 2, 0, "use a colocation set in place of the group"},
    {"collocated", "false no off n 0", 2, 0, "use an order set in place of the group"},
});
constexpr auto of_operations =
    std::to_array<Retired>({{"role", "master slave", 3, 0, "write Promoted or Unpromoted"}});

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    if (!model.semantics().has_cib())
        return;
    const int major = structure.pacemaker ? (*structure.pacemaker)[0] : 2;
    std::map<std::string_view, SharedFinding> by_name;
    const auto look_up = [&](std::span<const Retired> list, const Setting& setting, const Resource* owner) {
        const auto entry = std::ranges::find(list, setting.name, &Retired::name);
        if (entry == list.end() || major < entry->deprecated_in ||
            (!entry->values.empty() && !is_one_of(lower(setting.value), entry->values)))
            return;
        auto& finding = by_name[entry->name];
        if (finding.labels.empty()) {
            const bool is_dropped = entry->dropped_in != 0 && major >= entry->dropped_in;
            finding.message = fmt::format(
                "{}{} is {} Pacemaker {}", setting.name, entry->values.empty() ? "" : "=" + setting.value,
                is_dropped ? "ignored since" : "deprecated in", is_dropped ? entry->dropped_in : major);
            finding.advice = entry->advice;
        }
        if (owner != nullptr)
            finding.add(*owner, label_of(setting));
        else
            finding.show(label_of(setting));
    };
    for (const auto& set : structure.cluster.properties)
        for (const auto& setting : set.settings)
            look_up(properties, setting, nullptr);
    for (const auto& resource : structure.cluster.resources) {
        for (const auto& set : resource.meta)
            for (const auto& setting : set.settings) {
                look_up(of_resources, setting, &resource);
                if (resource.kind == Resource::Kind::group)
                    look_up(of_groups, setting, &resource);
            }
        for (const auto& operation : resource.operations)
            for (const auto& option : operation.options)
                look_up(of_operations, option, &resource);
    }
    for (auto& [name, finding] : by_name)
        if (!finding.labels.empty())
            findings.push_back(std::move(finding));
}

} // namespace deprecated_option
} // namespace

extern const Rule deprecated_option_rule{
    {"deprecated-option", "One of Pacemaker's own options is on its way out", deprecated_option::page},
    deprecated_option::check};

} // namespace ocfkit::lint
