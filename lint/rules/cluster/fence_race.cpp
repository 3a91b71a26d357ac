#include "rule.hpp"

#include "semantics/pacemaker/fencing.hpp"
#include "shared_finding.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace fence_race {

constexpr std::string_view page = R"(
In a cluster of two, each node is quorate alone. When the link between them fails, each fences the
other, and both can succeed, which leaves no node running.

This is a warning. Any of these prevents it:

- `pcmk_delay_max` on a device
- a `pcmk_delay_base` or `delay` that differs between the two nodes
- `priority-fencing-delay`, if some resource has a `priority`
- a quorum device or `auto_tie_breaker`, which `ocf-lint` sees if it is given `corosync.conf`

Wrong:

    primitive fence stonith:fence_virsh params pcmk_host_map="alpha:vm1;beta:vm2"

Right: add `pcmk_delay_max=15`.
)";

bool is_positive(const config::Setting* duration) {
    return duration != nullptr && parse_duration(duration->value) != Milliseconds();
}

bool lets_both_fence(const Structure& structure) {
    const auto& corosync = structure.cluster.surroundings.corosync;
    if (!corosync || policy_without_quorum(structure) == "ignore")
        return true;
    return !corosync->has_quorum_device && !corosync->breaks_ties &&
           (corosync->is_two_node || corosync->nodes.empty());
}

bool has_priorities(const Structure& structure) {
    return std::ranges::any_of(structure.leaves(), [&](ResourceId id) {
        const auto* priority = structure.meta(id, "priority").ruled;
        return priority != nullptr && config::parse_score(priority->value) != 0;
    });
}

/// The devices that would fence the node first. Empty if none would, or if they cannot race.
std::vector<const FenceDevice*> racing_devices(const Fencing& fencing, const std::string& node) {
    std::vector<const FenceDevice*> devices;
    for (const auto& attempt : fencing.attempts_on(node)) {
        if (!fencing.succeeds(attempt, node))
            continue;
        devices.insert(devices.end(), attempt.devices.begin(), attempt.devices.end());
        if (attempt.level != nullptr)
            break;
    }
    // A disk decides between two reservations, a heuristic between two networks, and meatware is a person.
    const auto settles = [](const FenceDevice* device) {
        return device->is_doubtful || is_positive(device->parameter("pcmk_delay_max")) ||
               is_one_of(device->type, "fence_heuristics_ping fence_watchdog meatware") ||
               (device->agent != nullptr && device->agent->leaves_power_on);
    };
    return std::ranges::any_of(devices, settles) ? std::vector<const FenceDevice*>() : devices;
}

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    if (!Fencing::is_on(model) || !lets_both_fence(structure))
        return;
    const Fencing fencing(model);
    const auto* by_priority = structure.property("priority-fencing-delay").ruled;
    if (fencing.members.size() != 2 || fencing.member_count() != 2 ||
        (is_positive(by_priority) && has_priorities(structure)))
        return;
    SharedFinding finding;
    std::vector<Milliseconds> delays;
    for (const auto& node : fencing.members) {
        const auto devices = racing_devices(fencing, node);
        if (devices.empty())
            return;
        auto& delay = delays.emplace_back();
        for (const auto* device : devices) {
            delay = std::max(delay, device->delay_for(node));
            if (const auto& resource = structure[device->id];
                std::ranges::count(finding.resources, resource.id) == 0)
                finding.add(resource, {resource.span});
        }
    }
    if (delays[0] != delays[1])
        return;
    finding.message = fmt::format("{} can fence each other at the same moment", enumerate(fencing.members));
    finding.why = delays[0] == Milliseconds() ? "there are two nodes, and no device has a delay"
                                              : "there are two nodes, and the delay is the same for both";
    if (is_positive(by_priority))
        finding.why += "; priority-fencing-delay has no effect while no resource has a priority";
    finding.failure = "when the link between them fails, both are switched off";
    finding.advice = "set pcmk_delay_max, or a pcmk_delay_base for one node; if there is a quorum device, "
                     "check corosync.conf with this file";
    findings.push_back(std::move(finding));
}

} // namespace fence_race
} // namespace

extern const Rule fence_race_rule{{"fence-race", "Two nodes can fence each other at once", fence_race::page},
                                  fence_race::check};

} // namespace ocfkit::lint
