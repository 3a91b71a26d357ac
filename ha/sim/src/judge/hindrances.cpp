#include "judge/hindrances.hpp"

namespace ocfkit::ha::sim {
namespace {

/// Whether the resource is `upper`, or lies beneath it at any depth. Beneath it, other parameters do not make
/// another resource of one with the same identity.
bool holds_down(const Definition& upper, const DeployedResource& resource) {
    return are_the_same(*upper.resource, resource) ||
           std::ranges::any_of(upper.resource->lowers, [&](const DeployedResource::Lower& lower) {
               const auto& beneath = upper.deployment->resources[lower.resource];
               return share_an_identity_key(beneath, resource) ||
                      holds_down({upper.deployment, &beneath}, resource);
           });
}

/// No probe tells under which of the applied configurations a resource was started, whatever its name and
/// its other parameters were.
bool may_have_lain_on(const Scene& scene, const Definition& stuck, const DeployedResource& lower) {
    for (const auto* deployment : scene.truth.applied)
        for (const auto& upper : deployment->resources)
            if (share_an_identity_key(*stuck.resource, upper) && holds_down({deployment, &upper}, lower))
                return true;
    return false;
}

/// What it pins, pins in turn what any of those configurations puts beneath that.
bool may_lie_on(const Scene& scene, const Definition& stuck, const DeployedResource& lower) {
    for (const auto* deployment : scene.truth.applied)
        for (const auto& between : deployment->resources)
            if (holds_down({deployment, &between}, lower) && may_have_lain_on(scene, stuck, between))
                return true;
    return may_have_lain_on(scene, stuck, lower);
}

/// A service hands on its resources only when it has stopped all that it is to give up.
bool was_beside(const Scene& scene, const Definition& stuck, const DeployedService& heir) {
    const auto& holder = stuck.deployment->services.at(stuck.resource->service);
    return holder.name != heir.name && std::ranges::any_of(holder.resources, [&](std::size_t old) {
               return std::ranges::any_of(heir.resources, [&](std::size_t place) {
                   return share_an_identity_key(scene.deployment.resources[place],
                                                stuck.deployment->resources[old]);
               });
           });
}

/// A service in `error` has not handed over what is now this one's.
bool is_withheld(const Scene& scene, const DeployedService& heir, const Host& host) {
    const auto withholds = [&](const Definition& left) {
        return scene.is_given_up_on(left.resource->service, host) && was_beside(scene, left, heir);
    };
    return std::ranges::any_of(host.unprobed, withholds) ||
           std::ranges::any_of(host.instances, [&](const Instance& instance) {
               return instance.is_live() && withholds(instance.definition);
           });
}

/// Nothing starts beneath a service in `error`, or beneath an ignored one whose probe has failed. What is
/// left of the first may have been started under an earlier configuration.
bool holds_back(const Scene& scene, const Definition& upper, const DeployedService& lower) {
    const auto& service = upper.resource->service;
    const auto is_left_on = [&](const Host& host) {
        return service != lower.name && scene.is_given_up_on(service, host) &&
               (host.has_any_of(service) || may_have(host, service));
    };
    const auto has_it = [&](const Host& host) { return host.has_any_of(service); };
    const bool is_ignored =
        upper.deployment == &scene.deployment && scene.is_ignored(service) &&
        (scene.truth.troubled.contains(service) || std::ranges::any_of(scene.truth.hosts, has_it));
    return (is_ignored || std::ranges::any_of(scene.truth.hosts, is_left_on)) &&
           std::ranges::any_of(lower.resources, [&](std::size_t place) {
               return holds_down(upper, scene.deployment.resources[place]);
           });
}

bool is_at_work(const Scene& scene, const std::string& name, std::string_view host) {
    const auto& node = scene.world.node(name);
    return node.host().is_on && host_of(node.token()) == host;
}

/// Its session lists vouchers, and none of them is there to release it.
bool has_lost_its_vouchers(const Scene& scene, const Session& session) {
    return !session.vouchers.empty() && std::ranges::none_of(session.vouchers, [&](const auto& voucher) {
        return is_at_work(scene, voucher.first, voucher.second);
    });
}

} // namespace

bool may_have(const Host& host, const std::string& service) {
    const auto is_its = [&](const Definition& part) { return part.resource->service == service; };
    return std::ranges::any_of(host.unprobed, is_its) || std::ranges::any_of(host.dead, is_its) ||
           std::ranges::any_of(host.instances, [&](const Instance& instance) {
               return is_its(instance.definition) && instance.health == Instance::Health::crashed;
           });
}

bool waits_for_its_name(const Scene& scene, const Host& host) {
    const auto& session = entry_of(scene.world.store.view()->sessions, host.name).value;
    return host.is_on && session && session->state != Session::State::closed &&
           !is_at_work(scene, host.name, host_of(session->owner)) && has_lost_its_vouchers(scene, *session);
}

bool is_being_fenced(const Scene& scene, const Host& host) {
    const auto& session = entry_of(scene.world.store.view()->sessions, host.name).value;
    return session && session->state == Session::State::ended;
}

bool cannot_clear(const Scene& scene, const Host& host) {
    const auto must_stay = [&](const Definition& part) {
        return !scene.is_ignored(part.resource->service) && is_pinned(scene, host, *part.resource);
    };
    return is_being_fenced(scene, host) &&
           (!host.unstopped.empty() ||
            std::ranges::any_of(host.instances, must_stay, &Instance::definition) ||
            std::ranges::any_of(host.dead, must_stay));
}

bool awaits_confirmation(const Scene& scene) {
    return std::ranges::any_of(scene.truth.hosts, [&](const Host& host) {
        const auto& session = entry_of(scene.world.store.view()->sessions, host.name).value;
        const auto has_agent = [&](const NodeSettings& node) {
            // No node runs its own.
            return node.name == host.name && !node.fence_agent.empty() &&
                   std::ranges::any_of(scene.hosts, [&](const Host* other) { return other != &host; });
        };
        if (waits_for_its_name(scene, host))
            return true;
        return (!host.is_on || cannot_clear(scene, host)) && session &&
               session->state != Session::State::closed &&
               (!session->has_watchdog || session->state == Session::State::parked ||
                has_lost_its_vouchers(scene, *session)) &&
               std::ranges::none_of(scene.deployment.nodes, has_agent);
    });
}

bool is_troubled(const Scene& scene, const DeployedService& service) {
    return scene.truth.troubled.contains(service.name) ||
           std::ranges::any_of(service.needs, [&](const DeployedService::Need& need) {
               return is_troubled(scene, scene.deployment.services.at(need.service));
           });
}

bool bears_trouble(const Scene& scene, const DeployedService& service) {
    for (const auto* deployment : scene.truth.applied)
        for (const auto& upper : deployment->resources) {
            const auto lies_on = [&](const DeployedResource& lower) {
                return lower.service == service.name && holds_down({deployment, &upper}, lower);
            };
            if (scene.truth.troubled.contains(upper.service) &&
                (std::ranges::any_of(deployment->resources, lies_on) ||
                 std::ranges::any_of(scene.deployment.resources, lies_on)))
                return true;
        }
    return false;
}

bool is_pinned(const Scene& scene, const Host& host, const DeployedResource& resource) {
    const auto pins = [&](const Definition& stuck) { return may_lie_on(scene, stuck, resource); };
    const auto lies_on_it = [&](const Definition& upper) {
        return holds_down(upper, resource) ||
               std::ranges::any_of(scene.deployment.resources, [&](const DeployedResource& present) {
                   return are_the_same(present, *upper.resource) &&
                          holds_down({&scene.deployment, &present}, resource);
               });
    };
    const auto is_left_alone = [&](const std::string& service) {
        return scene.is_ignored(service) ||
               (scene.is_given_up_on(service, host) && service != resource.service);
    };
    // A resource that has crashed, or whose probe has failed, counts as stopped only after a stop.
    const auto still_counts = [&](const Definition& dead) {
        return is_left_alone(dead.resource->service) && pins(dead);
    };
    return std::ranges::any_of(host.unstopped, pins) || std::ranges::any_of(host.dead, still_counts) ||
           std::ranges::any_of(host.unprobed, still_counts) ||
           std::ranges::any_of(host.instances, [&](const Instance& instance) {
               const auto& service = instance.resource().service;
               return (scene.is_ignored(service) || scene.truth.is_handed_over(instance) ||
                       (instance.health != Instance::Health::reported && is_left_alone(service))) &&
                      lies_on_it(instance.definition);
           });
}

bool is_heir(const Scene& scene, const DeployedService& heir,
             const std::function<bool(const std::string&)>& test) {
    return std::ranges::any_of(scene.truth.applied, [&](const Deployment* deployment) {
        return std::ranges::any_of(deployment->resources, [&](const DeployedResource& old) {
            return test(old.service) && was_beside(scene, {deployment, &old}, heir);
        });
    });
}

bool is_frozen(const Scene& scene, const DeployedService& service) {
    const auto waits = [&](const std::string& name) {
        const auto* record = scene.record_of(name);
        return record != nullptr && record->state == ServiceState::freeze &&
               !scene.world.node(record->node).host().is_on;
    };
    return waits(service.name) || is_heir(scene, service, waits);
}

bool is_early(const Scene& scene, const DeployedService& service) {
    return std::ranges::any_of(service.after, [&](const std::string& name) {
        const auto& other = scene.deployment.services.at(name);
        return requested_state(other, scene.manager_status) == Requested::started &&
               (scene.manager_status.holds.contains(name) || is_blocked(scene, other) ||
                std::ranges::none_of(scene.hosts, [&](const Host* host) {
                    return host->runs(scene.deployment, name,
                                      other.kind == ServiceKind::promotable || other.promotes_all);
                }));
    });
}

bool is_left_failed(const Scene& scene, const DeployedService& service) {
    const auto is_only_reported = [&](std::size_t place) {
        const auto& resource = scene.deployment.resources[place];
        return resource.on_fail == OnFail::report && std::ranges::any_of(scene.hosts, [&](const Host* host) {
                   const auto* instance = host->find(resource);
                   const auto is_it = [&](const Definition& dead) {
                       return are_the_same(*dead.resource, resource);
                   };
                   // A daemon that stops it without a word leaves the next one to take it for still failed.
                   const auto& report = entry_of(scene.world.store.view()->reports, host->name).value;
                   const bool is_shown = scene.truth.troubled.contains(service.name) && report &&
                                         report->failures.contains(service.name) &&
                                         report->failures.at(service.name).unrepaired.contains(resource.id);
                   return is_shown || (instance != nullptr && instance->health != Instance::Health::sound) ||
                          std::ranges::any_of(host->dead, is_it);
               });
    };
    return std::ranges::any_of(service.resources, is_only_reported) ||
           std::ranges::any_of(service.needs, [&](const DeployedService::Need& need) {
               return is_left_failed(scene, scene.deployment.services.at(need.service));
           });
}

bool is_blocked(const Scene& scene, const DeployedService& service) {
    const auto blocks = [&](const Host& host, const DeployedResource& resource) {
        const auto shares = [&](std::size_t place) {
            return share_an_identity_key(scene.deployment.resources[place], resource);
        };
        return (resource.service == service.name || std::ranges::any_of(service.resources, shares)) &&
               is_pinned(scene, host, resource);
    };
    const auto has_it_beneath = [&](const Deployment* deployment) {
        return std::ranges::any_of(deployment->resources, [&](const DeployedResource& upper) {
            return holds_back(scene, {deployment, &upper}, service);
        });
    };
    return std::ranges::any_of(scene.truth.applied, has_it_beneath) ||
           std::ranges::any_of(scene.truth.hosts, [&](const Host& host) {
               return is_withheld(scene, service, host) ||
                      std::ranges::any_of(
                          host.dead, [&](const Definition& dead) { return blocks(host, *dead.resource); }) ||
                      std::ranges::any_of(
                          host.instances,
                          [&](const Instance& instance) { return blocks(host, instance.resource()); }) ||
                      std::ranges::any_of(host.unstopped, [&](const Definition& stuck) {
                          return blocks(host, *stuck.resource) || was_beside(scene, stuck, service) ||
                                 std::ranges::any_of(service.resources, [&](std::size_t place) {
                                     return may_lie_on(scene, stuck, scene.deployment.resources[place]);
                                 });
                      });
           });
}

} // namespace ocfkit::ha::sim
