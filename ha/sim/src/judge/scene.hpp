#pragma once

#include "world/world.hpp"

namespace ocfkit::ha::sim {

/// A world at rest, as the judge reads it. The manager status is believed only on what operators have asked
/// for, and on which services are given up or frozen.
struct Scene {
    explicit Scene(const World& judged)
        : world(judged), truth(world.truth), deployment(truth.deployment()),
          manager_status(world.store.manager_status()) {
        for (const auto& host : truth.hosts)
            if (host.is_on && is_configured(host.name))
                hosts.push_back(&host);
    }

    [[nodiscard]] bool is_configured(const std::string& node) const {
        return deployment.nodes.empty() ||
               std::ranges::count(deployment.nodes, node, &NodeSettings::name) > 0;
    }

    [[nodiscard]] const ServiceStatusRecord* record_of(const std::string& service) const {
        const auto found = manager_status.services.find(service);
        return found == manager_status.services.end() ? nullptr : &found->second;
    }

    [[nodiscard]] bool is_in_maintenance(const Host& host) const {
        return manager_status.maintenance.contains(host.name);
    }

    [[nodiscard]] bool is_ignored(const std::string& name) const {
        const auto service = deployment.services.find(name);
        return service != deployment.services.end() &&
               requested_state(service->second, manager_status) == Requested::ignored;
    }

    /// Nothing of a service in `error` is touched on its node.
    [[nodiscard]] bool is_given_up_on(const std::string& service, const Host& host) const {
        const auto* record = record_of(service);
        return record != nullptr && record->state == ServiceState::error && record->node == host.name;
    }

    [[nodiscard]] const Affinities::Service& affinity_of(const std::string& service) const {
        static const Affinities::Service none;
        const auto found = deployment.affinities.services.find(service);
        return found == deployment.affinities.services.end() ? none : found->second;
    }

    [[nodiscard]] std::optional<int> priority_of(const std::string& service, const Host& host) const {
        const auto rule = affinity_of(service).node_rule;
        return rule ? priority_on(deployment.rules[*rule], host.name) : 0;
    }

    const World& world;
    const Truth& truth;
    const Deployment& deployment;
    const ManagerStatus& manager_status;
    std::vector<const Host*> hosts; ///< those that are on, and of the cluster
};

} // namespace ocfkit::ha::sim
