#include "rule.hpp"

#include "semantics/pacemaker/fencing.hpp"
#include "shared_finding.hpp"

namespace ocfkit::lint {
namespace {
namespace no_fence_device {

constexpr std::string_view page = R"(
Fencing is on unless `stonith-enabled` says otherwise. With no fence device, Pacemaker then starts no
resource at all. sbd's watchdog stands in for a device only if `stonith-watchdog-timeout` is set.

This is a warning, since the device may be defined in another file. It is given only if the input lists
the cluster's nodes or itself switches fencing on, and so seems to be the whole cluster.

Wrong:

    pcs cluster setup demo alpha beta
    pcs resource create vip IPaddr2 ip=192.0.2.10

Right: add a device for each node with `pcs stonith create`.
)";

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    if (!Fencing::is_on(model) || structure.cluster.gaps.may_lack_resources)
        return;
    const auto* enabled = structure.property("stonith-enabled").ruled;
    const Fencing fencing(model);
    // Without the property, only a list of nodes that could fence each other shows that this is a whole
    // cluster.
    const bool is_whole = model.instances.nodes_are_listed() && model.instances.nodes().size() > 1;
    if (!fencing.devices.empty() || fencing.has_watchdog() || (enabled == nullptr && !is_whole))
        return;
    const bool has_sbd = structure.property("have-watchdog", false) != Truth::no;
    const auto* cause = has_sbd ? structure.property("have-watchdog").ruled : enabled;
    findings.push_back(
        {.severity = Severity::warning,
         .message = fmt::format("fencing is on{}, and there is no fence device",
                                enabled == nullptr ? " by default" : ""),
         .labels = {cause != nullptr ? label_of(*cause) : Label{structure[0].span, "this waits for fencing"}},
         .why = has_sbd ? "sbd's watchdog counts only if stonith-watchdog-timeout is set" : "",
         .failure = has_sbd ? "a lost node cannot be fenced, so its resources never start elsewhere"
                            : "Pacemaker starts no resource",
         .advice = has_sbd ? "add a fence_sbd device, or set that property"
                           : "add a fence device; if another file has it, check both with --one-cluster"});
}

} // namespace no_fence_device
} // namespace

extern const Rule no_fence_device_rule{
    {"no-fence-device", "Fencing is on, and nothing can fence", no_fence_device::page},
    no_fence_device::check};

} // namespace ocfkit::lint
