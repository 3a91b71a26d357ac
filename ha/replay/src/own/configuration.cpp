#include "own/configuration.hpp"

#include <ocfkit/lint/deployment.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace ocfkit::ha::replay::own {
namespace {

void add_guest(Deployment& deployment, const std::string& id, const Guest& guest) {
    deployment.services[id] = {.name = id,
                               .requested = guest.requested,
                               .max_restart = guest.max_restart,
                               .max_relocate = guest.max_relocate,
                               .failback = guest.failback,
                               .moves_live = !id.starts_with("ct:"),
                               .size = guest.size,
                               .resources = {deployment.resources.size()},
                               .digest = id};
    deployment.resources.push_back(
        {.id = id, .service = id, .digest = id, .restart_digest = id, .identity_keys = {id}});
}

/// A rule of Proxmox's may name a guest that is not configured.
void add_rule(Deployment& deployment, AffinityRule rule) {
    std::erase_if(rule.services, [&](const std::string& id) { return !deployment.services.contains(id); });
    if (rule.services.size() > (rule.kind == AffinityRule::Kind::nodes ? 0 : 1))
        deployment.rules.push_back(std::move(rule));
}

} // namespace

void drop_conflicting_rules(Scenario& scenario) {
    std::set<std::size_t, std::greater<>> dropped;
    for (const auto& conflict : find_conflicts(scenario.rules, scenario.hardware.size())) {
        dropped.insert(conflict.rules.begin(), conflict.rules.end());
        dropped.insert(conflict.against.begin(), conflict.against.end());
    }
    for (const auto at : dropped) {
        scenario.warnings.push_back(fmt::format(
            "rule {} cannot hold, so it is left out: ocf-ha would refuse it", scenario.rules[at].id));
        scenario.rules.erase(scenario.rules.begin() + static_cast<std::ptrdiff_t>(at));
    }
}

std::shared_ptr<const Configuration> next_configuration(const World& world, const Configuration* before) {
    const auto& scenario = world.scenario;
    std::string text;
    for (const auto& [id, guest] : scenario.guests)
        if (!guest.is_deleted)
            text += fmt::format("{} {} {} {} {} {} {}\n", id, name_of(guest.requested), guest.max_restart,
                                guest.max_relocate, guest.failback, guest.size.cpu, guest.size.memory);
    if (before != nullptr && before->text == text)
        return nullptr;
    // The scenarios time their commands by Proxmox's lock, so fencing takes as long here.
    Deployment deployment{.fence_timeout = std::chrono::seconds(lock_lifetime),
                          .shutdown_policy = scenario.shutdown_policy,
                          .scheduling = scenario.scheduling};
    // A round of the scenario is as long as two in which our master weighs the loads.
    deployment.scheduling.hold_rounds *= 2;
    for (const auto& entry : world.hosts)
        deployment.nodes.push_back({entry.first});
    for (const auto& [id, guest] : scenario.guests)
        if (!guest.is_deleted)
            add_guest(deployment, id, guest);
    for (const auto& rule : scenario.rules)
        add_rule(deployment, rule);
    return std::make_shared<const Configuration>(
        Configuration{before != nullptr ? before->version + 1 : 1, std::move(text),
                      lint::validated_unstacked(std::move(deployment))});
}

std::shared_ptr<const ManagerStatus> with_new_guests(const World& world, const Configuration* before) {
    auto status = world.scenario.manager_status;
    for (const auto& [id, guest] : world.scenario.guests) {
        const auto owner = world.hosts.find(guest.owner);
        // One that already runs is adopted, as any service is. A disarmed master takes up nothing.
        if (guest.is_deleted || guest.requested == Requested::ignored || status.disarm ||
            (before != nullptr && before->deployment.get()->services.contains(id)) ||
            (owner != world.hosts.end() && owner->second.running.contains(id)))
            continue;
        const auto state =
            guest.requested == Requested::started ? ServiceState::stopped : ServiceState::request_stop;
        status.services.emplace(id, ServiceStatusRecord{state, guest.owner, ++status.last_uid});
    }
    // The manager fences only the nodes that it knows of.
    for (const auto& entry : status.services)
        status.nodes.emplace(entry.second.node, NodeState::unknown);
    return std::make_shared<const ManagerStatus>(std::move(status));
}

} // namespace ocfkit::ha::replay::own
