#include "monitors.hpp"
#include "rule.hpp"
#include "shared_finding.hpp"

#include <ocfkit/base/suggest.hpp>

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace no_monitor {

constexpr std::string_view page = R"(
Pacemaker checks a resource once, when a node joins. After that it notices a failure only through a
recurring `monitor`. Without one, a dead service shows as started for ever. A monitor does not count if
it has no interval, is disabled, or is for a role that the resource never has.

This is a warning, given once for all such resources. pcs adds a monitor to each resource that it
creates, and so does crmsh from 4.5. Agents that only send a message need none, nor do fence devices
with nothing to reach, such as sbd. SAPStartSrv must have none. A sketch that has no operation and
no cluster property at all is left in peace.

Wrong:

    primitive web apache

Right:

    primitive web apache op monitor interval=30s
)";

bool needs_one(const Model& model, ResourceId id) {
    const auto& structure = model.structure;
    const std::string_view name = structure.agent_of(id);
    const auto* agent = model.instances.agent(id);
    // unknown-parameter reports a misspelt one.
    const auto is_misspelt = [](const config::Operation& operation) {
        return operation.name != "monitor" && near_miss(operation.name, {"monitor"});
    };
    return !name.empty() && !config::holds_unknown(name) && !structure.is_disabled(id) &&
           !is_one_of(name.substr(name.rfind(':') + 1),
                      "SAPStartSrv MailTo SendArp AudibleAlarm WinPopup Delay nfsnotify external/sbd "
                      "fence_sbd fence_watchdog "
                      "fence_kdump meatware null suicide") &&
           (agent == nullptr || !agent->metadata || agent->metadata->offers("monitor")) &&
           std::ranges::none_of(structure[id].operations, is_misspelt);
}

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    const auto has_operations = [](const Resource& resource) {
        return !resource.operations.empty() || resource.advised_operations;
    };
    const bool is_sketch = structure.cluster.properties.empty() &&
                           std::ranges::none_of(structure.cluster.resources, has_operations);
    if (!model.semantics().has_cib() || is_sketch)
        return;
    SharedFinding finding;
    for (const auto id : structure.leaves()) {
        const Monitors monitors(model, id);
        // invalid-role reports a monitor for the promoted role of what has none.
        if ((structure.is_promotable(id) ? monitors.any() : monitors.started || monitors.promoted) ||
            !needs_one(model, id))
            continue;
        finding.add(structure[id], {structure[id].span});
        if (monitors.idle != nullptr)
            finding.show({monitors.idle->span, "this is disabled, or has no interval"});
    }
    if (finding.resources.empty())
        return;
    finding.sort();
    finding.message = finding.subject("has", "have") + " no monitor";
    finding.failure = "a failure is never noticed, and so never recovered";
    finding.advice = "add a monitor operation with an interval";
    findings.push_back(std::move(finding));
}

} // namespace no_monitor
} // namespace

extern const Rule no_monitor_rule{{"no-monitor", "Nothing checks a running resource", no_monitor::page},
                                  no_monitor::check};

} // namespace ocfkit::lint
