#include "judge/liveness.hpp"

#include <fmt/core.h>

namespace ocfkit::ha::sim {
namespace {

using Kind = DeployedService::Kind;
using Finding = std::optional<Failure>;

/// What the engine tells an operator who asks why the service does not run.
std::string explanation_of(const World& world, const std::string& service) {
    const auto& manager_status = world.store.manager_status();
    if (const auto hold = manager_status.holds.find(service); hold != manager_status.holds.end())
        return hold->second.text;
    for (const auto& [node, report] : world.store.view()->reports)
        if (const auto found = report.value->services.find(service);
            found != report.value->services.end() && !found->second.detail.empty())
            return fmt::format("on {}: {}", node, found->second.detail);
    return "";
}

/// Whether the resource is `upper`, or lies beneath it at any depth.
bool holds_down(const Definition& upper, const DeployedResource& resource) {
    return are_the_same(*upper.resource, resource) ||
           std::ranges::any_of(upper.resource->lowers, [&](const DeployedResource::Lower& lower) {
               return holds_down({upper.deployment, &upper.deployment->resources[lower.resource]}, resource);
           });
}

/// It takes from the manager status what operators have asked for, and which services are given up or frozen.
/// Where each could run, it works out for itself.
class Judge {
public:
    Judge(const World& world, Excuses& excuses)
        : world_(world), excuses_(excuses), truth_(world.truth), deployment_(truth_.deployment()),
          manager_status_(world.store.manager_status()) {
        for (const auto& host : truth_.hosts)
            if (host.is_on && is_configured(host.name))
                hosts_.push_back(&host);
    }

    [[nodiscard]] Finding judge() const {
        for (const auto& node : world_.nodes)
            if (const auto transition = node.transition(); !transition.empty() && !hosts_.empty())
                return Failure{"comes-to-rest", fmt::format("{}: {}", node.host().name, transition)};
        if (hosts_.empty())
            return std::nullopt;
        if (const auto masters = std::ranges::count_if(world_.nodes, &Node::is_master); masters != 1)
            return Failure{"one-master", fmt::format("{} nodes act as the master", masters)};
        if (!world_.store.view()->commands.empty())
            return Failure{"commands-are-answered", "a command is left in the store"};
        if (excuses(Excuse::disarmed, manager_status_.disarm.has_value()))
            return std::nullopt;
        for (const auto& [name, service] : deployment_.services)
            if (auto finding = judge(service))
                return finding;
        if (auto finding = world_.replicas.find_shortfall())
            return finding;
        return judge_leftovers();
    }

private:
    /// Counts the excuse if it applies. It is asked only once a service is found wanting.
    [[nodiscard]] bool excuses(Excuse excuse, bool applies) const {
        if (applies)
            ++excuses_[excuse];
        return applies;
    }

    [[nodiscard]] bool excuses_waiting(const DeployedService& service) const {
        return excuses(Excuse::awaits_confirmation, awaits_confirmation()) ||
               excuses(Excuse::blocked, is_blocked(service));
    }

    [[nodiscard]] bool is_configured(const std::string& node) const {
        return deployment_.nodes.empty() ||
               std::ranges::count(deployment_.nodes, node, &NodeSettings::name) > 0;
    }

    [[nodiscard]] const ServiceStatusRecord* record_of(const std::string& service) const {
        const auto found = manager_status_.services.find(service);
        return found == manager_status_.services.end() ? nullptr : &found->second;
    }

    [[nodiscard]] const Affinities::Service& affinity_of(const std::string& service) const {
        static const Affinities::Service none;
        const auto found = deployment_.affinities.services.find(service);
        return found == deployment_.affinities.services.end() ? none : found->second;
    }

    [[nodiscard]] std::optional<int> priority_of(const std::string& service, const Host& host) const {
        const auto rule = affinity_of(service).node_rule;
        return rule ? priority_on(deployment_.rules[*rule], host.name) : 0;
    }

    [[nodiscard]] bool is_in_maintenance(const Host& host) const {
        return manager_status_.maintenance.contains(host.name);
    }

    [[nodiscard]] bool is_ignored(const std::string& name) const {
        const auto service = deployment_.services.find(name);
        return service != deployment_.services.end() &&
               requested_state(service->second, manager_status_) == Requested::ignored;
    }

    /// Nothing of a service in `error` is touched on its node.
    [[nodiscard]] bool is_given_up_on(const std::string& service, const Host& host) const {
        const auto* record = record_of(service);
        return record != nullptr && record->state == ServiceState::error && record->node == host.name;
    }

    /// It is being fenced, and cannot stop all that it must.
    [[nodiscard]] bool cannot_clear(const Host& host) const {
        const auto& session = entry_of(world_.store.view()->sessions, host.name).value;
        const auto must_stay = [&](const Instance& instance) {
            return !is_ignored(instance.resource().service) && is_pinned(host, instance.resource());
        };
        return session && session->state == Session::State::ended &&
               (!host.unstopped.empty() || std::ranges::any_of(host.instances, must_stay));
    }

    /// A node is off or cannot clear, and only an operator can confirm it down.
    [[nodiscard]] bool awaits_confirmation() const {
        return std::ranges::any_of(truth_.hosts, [&](const Host& host) {
            const auto& session = entry_of(world_.store.view()->sessions, host.name).value;
            const auto has_agent = [&](const NodeSettings& node) {
                return node.name == host.name && !node.fence_agent.empty();
            };
            return (!host.is_on || cannot_clear(host)) && session &&
                   session->state != Session::State::closed &&
                   (!session->has_watchdog || session->state == Session::State::parked) &&
                   std::ranges::none_of(deployment_.nodes, has_agent);
        });
    }

    /// A fault has struck it, or something that it needs.
    [[nodiscard]] bool is_troubled(const DeployedService& service) const {
        return truth_.troubled.contains(service.name) ||
               std::ranges::any_of(service.needs, [&](const DeployedService::Need& need) {
                   return is_troubled(deployment_.services.at(need.service));
               });
    }

    /// A fault has struck something that lies on it, or once did.
    [[nodiscard]] bool bears_trouble(const DeployedService& service) const {
        for (const auto* deployment : truth_.applied)
            for (const auto& upper : deployment->resources) {
                const auto lies_on = [&](const DeployedResource& lower) {
                    return lower.service == service.name && holds_down({deployment, &upper}, lower);
                };
                if (truth_.troubled.contains(upper.service) &&
                    (std::ranges::any_of(deployment->resources, lies_on) ||
                     std::ranges::any_of(deployment_.resources, lies_on)))
                    return true;
            }
        return false;
    }

    /// No probe tells under which of the applied configurations a resource was started.
    [[nodiscard]] bool may_lie_on(const Definition& stuck, const DeployedResource& lower) const {
        for (const auto* deployment : truth_.applied)
            for (const auto& upper : deployment->resources)
                if (are_the_same(*stuck.resource, upper) && holds_down({deployment, &upper}, lower))
                    return true;
        return false;
    }

    /// It has failed to stop or nobody may touch it, or it lies beneath such a resource.
    [[nodiscard]] bool is_pinned(const Host& host, const DeployedResource& resource) const {
        const auto pins = [&](const Definition& stuck) { return may_lie_on(stuck, resource); };
        return std::ranges::any_of(host.unstopped, pins) ||
               std::ranges::any_of(host.instances, [&](const Instance& instance) {
                   const auto& service = instance.resource().service;
                   return (is_ignored(service) || truth_.is_handed_over(instance) ||
                           (instance.health != Instance::Health::reported && is_given_up_on(service, host) &&
                            service != resource.service)) &&
                          holds_down(instance.definition, resource);
               });
    }

    /// A service hands on its resources only when it has stopped all that it is to give up.
    [[nodiscard]] bool was_beside(const Definition& stuck, const DeployedService& heir) const {
        const auto& holder = stuck.deployment->services.at(stuck.resource->service);
        return holder.name != heir.name && std::ranges::any_of(holder.resources, [&](std::size_t old) {
                   return std::ranges::any_of(heir.resources, [&](std::size_t place) {
                       return share_an_identity_key(deployment_.resources[place],
                                                    stuck.deployment->resources[old]);
                   });
               });
    }

    /// One of its resources was that of another service, whose name passes the test.
    template <class Test>
    [[nodiscard]] bool is_heir(const DeployedService& heir, Test test) const {
        return std::ranges::any_of(truth_.applied, [&](const Deployment* deployment) {
            return std::ranges::any_of(deployment->resources, [&](const DeployedResource& old) {
                return test(old.service) && was_beside({deployment, &old}, heir);
            });
        });
    }

    /// It is frozen on a node that is off, under its own name or as a service that had one of its resources.
    [[nodiscard]] bool is_frozen(const DeployedService& service) const {
        const auto waits = [&](const std::string& name) {
            const auto* record = record_of(name);
            return record != nullptr && record->state == ServiceState::freeze &&
                   !world_.node(record->node).host().is_on;
        };
        return waits(service.name) || is_heir(service, waits);
    }

    /// A service in `error` has not handed over what is now this one's.
    [[nodiscard]] bool is_withheld(const DeployedService& heir, const Host& host) const {
        const auto withholds = [&](const Definition& left) {
            return is_given_up_on(left.resource->service, host) && was_beside(left, heir);
        };
        return std::ranges::any_of(host.unprobed, withholds) ||
               std::ranges::any_of(host.instances, [&](const Instance& instance) {
                   return instance.is_live() && withholds(instance.definition);
               });
    }

    /// Part of it, or of what it was before a change, is pinned.
    [[nodiscard]] bool is_blocked(const DeployedService& service) const {
        const auto blocks = [&](const Host& host, const DeployedResource& resource) {
            const auto shares = [&](std::size_t place) {
                return share_an_identity_key(deployment_.resources[place], resource);
            };
            return (resource.service == service.name || std::ranges::any_of(service.resources, shares)) &&
                   is_pinned(host, resource);
        };
        // Nothing starts beneath a service in `error`, or beneath an ignored one whose probe has failed.
        const auto may_lie_on_it = [&](const DeployedResource& upper) {
            const auto is_left_on = [&](const Host& host) {
                const auto is_in_doubt = [&](const Definition& unknown) {
                    return unknown.resource->service == upper.service;
                };
                return upper.service != service.name && is_given_up_on(upper.service, host) &&
                       (host.has_any_of(upper.service) || std::ranges::any_of(host.unprobed, is_in_doubt));
            };
            const auto is_ignored_on = [&](const Host& host) {
                return is_ignored(upper.service) && host.has_any_of(upper.service);
            };
            return (std::ranges::any_of(truth_.hosts, is_ignored_on) ||
                    (truth_.troubled.contains(upper.service) && is_ignored(upper.service)) ||
                    std::ranges::any_of(truth_.hosts, is_left_on)) &&
                   std::ranges::any_of(service.resources, [&](std::size_t place) {
                       return holds_down({&deployment_, &upper}, deployment_.resources[place]);
                   });
        };
        return std::ranges::any_of(deployment_.resources, may_lie_on_it) ||
               std::ranges::any_of(truth_.hosts, [&](const Host& host) {
                   return is_withheld(service, host) ||
                          std::ranges::any_of(
                              host.instances,
                              [&](const Instance& instance) { return blocks(host, instance.resource()); }) ||
                          std::ranges::any_of(host.unstopped, [&](const Definition& stuck) {
                              return blocks(host, *stuck.resource) || was_beside(stuck, service) ||
                                     std::ranges::any_of(service.resources, [&](std::size_t place) {
                                         return may_lie_on(stuck, deployment_.resources[place]);
                                     });
                          });
               });
    }

    [[nodiscard]] bool has_its_needs(const DeployedService& service, const Host& host) const {
        return std::ranges::all_of(service.needs, [&](const DeployedService::Need& need) {
            const auto& needed = deployment_.services.at(need.service);
            return host.runs(deployment_, need.service, need.promoted) && !is_ignored(need.service) &&
                   !is_given_up_on(need.service, host) && !is_blocked(needed) && has_its_needs(needed, host);
        });
    }

    /// For all that a node can tell that does not watch it.
    [[nodiscard]] static bool may_have(const Host& host, const std::string& service) {
        const auto is_its = [&](const Definition& part) { return part.resource->service == service; };
        return std::ranges::any_of(host.unprobed, is_its) ||
               std::ranges::any_of(host.instances, [&](const Instance& instance) {
                   return is_its(instance.definition) && instance.health == Instance::Health::crashed;
               });
    }

    /// The node of a partner in `error` is kept for it. But unless part of that partner is left there, a
    /// service that already runs there breaks no rule. Nor does it beside a failed stop of nothing.
    [[nodiscard]] bool is_taken(const DeployedService& service, const Host& host) const {
        const bool runs_there = host.has_exclusive_part_of(service.name);
        return std::ranges::any_of(affinity_of(service.name).apart, [&](const std::string& partner) {
            const auto* record = record_of(partner);
            const auto is_partners = [&](const Definition& stuck) {
                return stuck.resource->service == partner &&
                       (deployment_.services.at(partner).kind == Kind::single ||
                        host.undemoted.contains(partner));
            };
            return host.has_exclusive_part_of(partner) ||
                   (!runs_there && is_ignored(partner) && may_have(host, partner)) ||
                   (!runs_there && std::ranges::any_of(host.unstopped, is_partners)) ||
                   (!runs_there && host.undemoted.contains(partner)) ||
                   (record != nullptr && record->node == host.name &&
                    record->state != ServiceState::stopped && record->state != ServiceState::recovery &&
                    !(runs_there && record->state == ServiceState::error));
        });
    }

    [[nodiscard]] bool is_promotable_on(const DeployedService& service, const Host& host) const {
        return host.runs(deployment_, service.name) && !world_.replicas.is_held_back(host, service.name) &&
               std::ranges::all_of(service.resources, [&](std::size_t place) {
                   const auto& resource = deployment_.resources[place];
                   return !resource.is_promotable || host.attributes.contains("master-" + resource.id);
               });
    }

    [[nodiscard]] bool suits(const DeployedService& service, const Host& host) const {
        const auto priority = priority_of(service.name, host);
        const auto is_preferred = [&](const Host* other) {
            return !is_in_maintenance(*other) && priority_of(service.name, *other) > priority;
        };
        return priority && !is_in_maintenance(host) && std::ranges::none_of(hosts_, is_preferred) &&
               !is_taken(service, host) &&
               (service.kind != Kind::promotable || is_promotable_on(service, host));
    }

    /// It runs on another node, and needs a clone that has no copy on this one.
    [[nodiscard]] bool is_tied_elsewhere(const DeployedService& service, const Host& host) const {
        const auto runs_it = [&](const Host* other) { return other->runs(deployment_, service.name); };
        return std::ranges::any_of(hosts_, runs_it) &&
               std::ranges::any_of(service.needs, [&](const DeployedService::Need& need) {
                   return deployment_.services.at(need.service).kind == Kind::clone &&
                          !host.runs(deployment_, need.service);
               });
    }

    /// A node that suits it and all that must run with it.
    [[nodiscard]] const Host* place_for(const DeployedService& service) const {
        const auto group = affinity_of(service.name).group;
        const auto found = std::ranges::find_if(hosts_, [&](const Host* host) {
            const auto can_come = [&](const std::string& name) {
                const auto& partner = deployment_.services.at(name);
                const auto* record = record_of(name);
                if (record != nullptr && record->state == ServiceState::error)
                    return record->node == host->name;
                return requested_state(partner, manager_status_) != Requested::started ||
                       (suits(partner, *host) && !is_tied_elsewhere(partner, *host) &&
                        !(partner.kind == Kind::promotable && is_blocked(partner)));
            };
            return suits(service, *host) && has_its_needs(service, *host) &&
                   (!group || std::ranges::all_of(deployment_.affinities.groups[*group], can_come));
        });
        return found == hosts_.end() ? nullptr : *found;
    }

    [[nodiscard]] const Host* place_or_excuse(const DeployedService& service) const {
        const auto* host = place_for(service);
        return excuses(Excuse::no_node, host == nullptr) ? nullptr : host;
    }

    [[nodiscard]] Finding judge(const DeployedService& service) const {
        const auto requested = requested_state(service, manager_status_);
        if (requested == Requested::ignored)
            return std::nullopt;
        if (requested != Requested::started)
            return judge_stopped(service);
        if (auto finding = service.kind == Kind::single ? std::nullopt : judge_copies(service))
            return finding;
        return service.kind == Kind::clone ? std::nullopt : judge_placed(service);
    }

    [[nodiscard]] Finding judge_stopped(const DeployedService& service) const {
        // Nothing of a service in `error` is touched until it is disabled.
        const auto* record = record_of(service.name);
        const bool is_given_up = record != nullptr && record->state == ServiceState::error &&
                                 (is_troubled(service) || bears_trouble(service));
        for (const auto& host : truth_.hosts)
            for (const auto& instance : host.instances)
                if (instance.resource().service == service.name && instance.is_live() &&
                    !excuses(Excuse::given_up, is_given_up) &&
                    !excuses(Excuse::blocked, is_pinned(host, instance.resource())) &&
                    !excuses(Excuse::awaits_confirmation, awaits_confirmation()))
                    return Failure{"stops-on-request",
                                   fmt::format("{} is still active on {}", service.name, host.name)};
        return std::nullopt;
    }

    [[nodiscard]] Finding judge_copies(const DeployedService& service) const {
        for (const auto* host : hosts_) {
            if (!priority_of(service.name, *host) || is_in_maintenance(*host) ||
                host->runs(deployment_, service.name) || excuses(Excuse::blocked, cannot_clear(*host)))
                continue;
            if (!excuses(Excuse::no_node, !has_its_needs(service, *host)) &&
                !excuses(Excuse::failed_copy, is_troubled(service)) &&
                !excuses(Excuse::given_up, is_given_up_on(service.name, *host)) && !excuses_waiting(service))
                return Failure{"all-that-can-runs",
                               fmt::format("no copy of {} runs on {}", service.name, host->name)};
            if (auto finding = judge_explained(service))
                return finding;
        }
        return std::nullopt;
    }

    [[nodiscard]] Finding judge_placed(const DeployedService& service) const {
        for (const auto& host : truth_.hosts)
            if (host.runs(deployment_, service.name, service.kind == Kind::promotable))
                return judge_place(service, host);
        const auto* record = record_of(service.name);
        const bool is_given_up = record != nullptr && record->state == ServiceState::error;
        if (is_given_up && !is_troubled(service) && !bears_trouble(service) && !is_blocked(service))
            return Failure{"errors-are-earned", service.name + " is in error, though no fault has struck it"};
        const auto was_unmanaged = [&](const std::string& name) {
            return truth_.all_were_ignored || truth_.ignored.contains(name);
        };
        const bool may_run_unseen =
            !std::ranges::all_of(truth_.hosts, &Host::is_on) &&
            ((record == nullptr && was_unmanaged(service.name)) || is_heir(service, was_unmanaged));
        const auto* host = excuses(Excuse::given_up, is_given_up) ? nullptr : place_or_excuse(service);
        if (host != nullptr && !excuses(Excuse::may_run_unseen, may_run_unseen) &&
            !excuses(Excuse::frozen, is_frozen(service)) && !excuses_waiting(service))
            return Failure{"all-that-can-runs",
                           fmt::format("{} does not run, though it could on {}", service.name, host->name)};
        return judge_explained(service);
    }

    [[nodiscard]] Finding judge_place(const DeployedService& service, const Host& host) const {
        const bool is_welcome = is_configured(host.name) && priority_of(service.name, host) &&
                                !is_in_maintenance(host) && !is_taken(service, host);
        const auto* better = is_welcome ? nullptr : place_or_excuse(service);
        if (better == nullptr || excuses_waiting(service))
            return std::nullopt;
        return Failure{"rules-are-kept",
                       fmt::format("{} stays on {}, against a rule or maintenance, though it could run on {}",
                                   service.name, host.name, better->name)};
    }

    [[nodiscard]] Finding judge_explained(const DeployedService& service) const {
        if (!explanation_of(world_, service.name).empty())
            return std::nullopt;
        return Failure{"no-silent-stall", service.name + " does not run, and nothing says why"};
    }

    [[nodiscard]] Finding judge_leftovers() const {
        for (const auto& host : truth_.hosts)
            for (const auto& instance : host.instances) {
                const auto is_it = [&](const DeployedResource& resource) {
                    return are_the_same(resource, instance.resource());
                };
                if (instance.is_live() && std::ranges::none_of(deployment_.resources, is_it) &&
                    !excuses(Excuse::blocked, is_pinned(host, instance.resource())) &&
                    !excuses(Excuse::given_up, is_given_up_on(instance.resource().service, host)))
                    return Failure{"no-leftovers",
                                   fmt::format("{} of an earlier configuration is still active on {}",
                                               instance.resource().id, host.name)};
            }
        return std::nullopt;
    }

    const World& world_;
    Excuses& excuses_;
    const Truth& truth_;
    const Deployment& deployment_;
    const ManagerStatus& manager_status_;
    std::vector<const Host*> hosts_; ///< those that are on, and of the cluster
};

} // namespace

std::optional<Failure> find_shortfall(const World& world, Excuses& excuses) {
    return Judge(world, excuses).judge();
}

std::string describe(const World& world, const DeployedService& service) {
    std::vector<std::string> places;
    for (const auto& host : world.truth.hosts)
        if (host.runs(world.truth.deployment(), service.name, true))
            places.push_back(host.name + " (promoted)");
        else if (host.runs(world.truth.deployment(), service.name))
            places.push_back(host.name);
        else if (host.has_any_of(service.name))
            places.push_back(host.name + " (in part)");
    const auto text = places.empty() ? "does not run" : "runs on " + join(places, ", ");
    const auto why = places.empty() || world.store.manager_status().holds.contains(service.name)
                         ? explanation_of(world, service.name)
                         : "";
    return why.empty() ? text : text + "; " + why;
}

} // namespace ocfkit::ha::sim
