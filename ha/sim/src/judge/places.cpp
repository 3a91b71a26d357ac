#include "judge/places.hpp"

#include "judge/hindrances.hpp"

namespace ocfkit::ha::sim {
namespace {

bool is_promotable_on(const Scene& scene, const DeployedService& service, const Host& host) {
    return host.runs(scene.deployment, service.name) &&
           !scene.world.replicas.is_held_back(host, service.name) &&
           std::ranges::all_of(service.resources, [&](std::size_t place) {
               const auto& resource = scene.deployment.resources[place];
               return !resource.is_promotable ||
                      host.attributes.contains("master-" + resource.instance_name());
           });
}

bool suits(const Scene& scene, const DeployedService& service, const Host& host) {
    const auto priority = scene.priority_of(service.name, host);
    const auto is_preferred = [&](const Host* other) {
        return !scene.is_in_maintenance(*other) && scene.priority_of(service.name, *other) > priority;
    };
    return priority && admits(scene, service, host) && !scene.is_in_maintenance(host) &&
           std::ranges::none_of(scene.hosts, is_preferred) && !is_taken(scene, service, host) &&
           (service.kind != ServiceKind::promotable || is_promotable_on(scene, service, host));
}

/// It runs on another node, and needs a clone whose copy on this one is missing, or has failed to stop.
bool is_tied_elsewhere(const Scene& scene, const DeployedService& service, const Host& host) {
    const auto runs_it = [&](const Host* other) { return other->runs(scene.deployment, service.name); };
    return std::ranges::any_of(scene.hosts, runs_it) &&
           std::ranges::any_of(service.needs, [&](const DeployedService::Need& need) {
               const auto is_its = [&](const Definition& stuck) {
                   return stuck.resource->service == need.service;
               };
               return scene.deployment.services.at(need.service).kind == ServiceKind::clone &&
                      (!host.runs(scene.deployment, need.service) ||
                       std::ranges::any_of(host.unstopped, is_its));
           });
}

} // namespace

bool is_banned(const Scene& scene, const DeployedService& service, const Host& host) {
    return std::ranges::any_of(service.resources, [&](std::size_t place) {
        return host.set_attributes.contains(std::string(ban_prefix) + scene.deployment.resources[place].id);
    });
}

bool admits(const Scene& scene, const DeployedService& service, const Host& host) {
    auto attributes = host.set_attributes;
    for (const auto& node : scene.deployment.nodes)
        if (node.name == host.name)
            attributes.insert(node.attributes.begin(), node.attributes.end());
    return !is_banned(scene, service, host) &&
           std::ranges::all_of(service.required, [&](const AttributeTest& test) {
               const auto found = attributes.find(test.name);
               return found != attributes.end() ? test.is_met_by(found->second)
                                                : test.is_met_by(std::nullopt);
           });
}

bool has_its_needs(const Scene& scene, const DeployedService& service, const Host& host) {
    return std::ranges::all_of(service.needs, [&](const DeployedService::Need& need) {
        const auto& needed = scene.deployment.services.at(need.service);
        return host.runs(scene.deployment, need.service, need.promoted) && !scene.is_ignored(need.service) &&
               !scene.is_given_up_on(need.service, host) && !is_blocked(scene, needed) &&
               has_its_needs(scene, needed, host);
    });
}

bool is_taken(const Scene& scene, const DeployedService& service, const Host& host) {
    const bool runs_there = host.has_exclusive_part_of(service.name);
    return std::ranges::any_of(scene.affinity_of(service.name).apart, [&](const std::string& partner) {
        const auto* record = scene.record_of(partner);
        const auto is_partners = [&](const Definition& stuck) {
            return stuck.resource->service == partner &&
                   (scene.deployment.services.at(partner).kind == ServiceKind::single ||
                    host.undemoted.contains(partner));
        };
        return host.has_exclusive_part_of(partner) ||
               (!runs_there && scene.is_ignored(partner) && may_have(host, partner)) ||
               (!runs_there && std::ranges::any_of(host.unstopped, is_partners)) ||
               (!runs_there && host.undemoted.contains(partner)) ||
               (record != nullptr && record->node == host.name && record->state != ServiceState::stopped &&
                record->state != ServiceState::recovery &&
                !(runs_there && record->state == ServiceState::error));
    });
}

const Host* place_for(const Scene& scene, const DeployedService& service) {
    const auto group = scene.affinity_of(service.name).group;
    const auto found = std::ranges::find_if(scene.hosts, [&](const Host* host) {
        const auto can_come = [&](const std::string& name) {
            const auto& partner = scene.deployment.services.at(name);
            const auto* record = scene.record_of(name);
            if (record != nullptr && record->state == ServiceState::error)
                return record->node == host->name;
            return requested_state(partner, scene.manager_status) != Requested::started ||
                   (suits(scene, partner, *host) && !is_tied_elsewhere(scene, partner, *host) &&
                    !(partner.kind == ServiceKind::promotable && is_blocked(scene, partner)));
        };
        return suits(scene, service, *host) && has_its_needs(scene, service, *host) &&
               (!group || std::ranges::all_of(scene.deployment.affinities.groups[*group], can_come));
    });
    return found == scene.hosts.end() ? nullptr : *found;
}

} // namespace ocfkit::ha::sim
