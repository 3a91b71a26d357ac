#include "rule.hpp"

#include "semantics/pacemaker/fencing.hpp"
#include "shared_finding.hpp"

namespace ocfkit::lint {
namespace {
namespace fence_method_cycle {

constexpr std::string_view page = R"(
With `method=cycle`, an agent sends one command to cycle the power, and reports success as soon as the
device has taken it. The node can run on for seconds while another starts its resources. With `onoff`
the agent waits until the device says that the power is off.

This is a warning. It is not given for an agent such as `fence_sbd`, for which `cycle` is the usual way,
or if the cluster fences with `off` and never reboots.

Wrong:

    primitive fence stonith:fence_ipmilan params method=cycle

Right:

    primitive fence stonith:fence_ipmilan params method=onoff
)";

bool switches_off(const config::Setting* action) {
    return action != nullptr && is_one_of(lower(action->value), "off poweroff");
}

void check(const Model& model, Findings& findings) {
    if (!Fencing::is_on(model) || switches_off(model.structure.property("stonith-action").plain))
        return;
    const Fencing fencing(model);
    SharedFinding finding;
    for (const auto& device : fencing.devices)
        if (const auto* method = device.parameter("method");
            method != nullptr && same_ignoring_case(method->value, "cycle") &&
            !switches_off(device.parameter("pcmk_reboot_action")) &&
            (device.agent == nullptr || !device.agent->cycles_by_default))
            finding.add(model.structure[device.id], label_of(*method));
    if (finding.resources.empty())
        return;
    finding.sort();
    finding.message =
        finding.subject("has", "have") + " method=cycle, which does not wait for the node to be off";
    finding.failure = "resources start elsewhere while the fenced node still writes";
    finding.advice = "set method=onoff";
    findings.push_back(std::move(finding));
}

} // namespace fence_method_cycle
} // namespace

extern const Rule fence_method_cycle_rule{
    {"fence-method-cycle", "A fence agent reports success before the node is off", fence_method_cycle::page},
    fence_method_cycle::check};

} // namespace ocfkit::lint
