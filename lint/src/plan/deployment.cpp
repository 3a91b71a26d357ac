#include <ocfkit/lint/deployment.hpp>

#include "deployed_resource.hpp"
#include "planned_resource.hpp"
#include "semantics/services/services.hpp"

#include <ocfkit/base/assert.hpp>
#include <ocfkit/profiles/fence_agents.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace ocfkit::lint {
namespace {

using Lowers = std::vector<std::vector<InRole>>; ///< by resource

/// No waiver can give these a meaning.
void check_can_run(const LintResult& result) {
    for (const auto& finding : result.findings)
        if (is_one_of(finding.rule, "order-cycle affinity-conflict unknown-reference invalid-role"))
            throw UnsafeConfiguration(fmt::format("{}:{}: {}; ocf-ha takes no waiver of {}",
                                                  finding.place().source->name(), finding.place().line(),
                                                  finding.message, finding.rule));
}

/// A need between services becomes links from the bottom of one to the top of the other.
Lowers find_lowers(const Model& model, const Services& services) {
    const auto& structure = model.structure;
    const auto links = services.start_links();
    Lowers lowers(structure.size());
    std::vector<bool> is_bottom(structure.size(), true);
    std::vector<bool> is_top(structure.size(), true);
    for (const auto& link : links)
        if (structure.is_leaf(link.then)) {
            lowers[link.then].push_back({link.first, link.promoted && services.is_promotable(link.first)});
            if (services.share_a_service(link.first, link.then))
                is_bottom[link.then] = is_top[link.first] = false;
        }
    for (const auto& link : links) {
        if (structure.is_leaf(link.then) || link.on_any_node)
            continue;
        std::vector<InRole> tops;
        for (const auto id : structure.leaves(link.first))
            if (const bool promoted = link.promoted && services.is_promotable(id); promoted || is_top[id])
                tops.push_back({id, promoted});
        for (const auto id : structure.leaves(link.then))
            if (is_bottom[id]) {
                structure.budget.spend(tops.size(), link.span);
                lowers[id].insert(lowers[id].end(), tops.begin(), tops.end());
            }
    }
    for (auto& own : lowers) {
        std::ranges::sort(own, {}, [](InRole lower) { return std::pair(lower.id, !lower.promoted); });
        own.erase(std::ranges::unique(own, {}, &InRole::id).begin(), own.end());
    }
    return lowers;
}

/// Each after its lowers, and otherwise as they are written.
std::vector<ResourceId> in_start_order(const Structure& structure, const Lowers& lowers) {
    std::vector<std::vector<ResourceId>> uppers(structure.size());
    std::vector<std::size_t> unmet(structure.size());
    std::set<ResourceId> ready;
    for (const auto id : structure.leaves()) {
        for (const auto lower : lowers[id])
            uppers[lower.id].push_back(id);
        unmet[id] = lowers[id].size();
        if (unmet[id] == 0)
            ready.insert(id);
    }
    std::vector<ResourceId> order;
    while (!ready.empty()) {
        order.push_back(ready.extract(ready.begin()).value());
        for (const auto upper : uppers[order.back()])
            if (--unmet[upper] == 0)
                ready.insert(upper);
    }
    if (order.size() != structure.leaves().size())
        throw UnsafeConfiguration("the start order has a loop");
    return order;
}

/// Whether nothing that stays on one node is tied to it, so that it can move while it runs.
bool moves_live(const Model& model, const Services& services, const config::Service& service,
                bool is_needed) {
    const auto leaves = model.structure.leaves(service.whole);
    const auto& metadata = model.instances.agent(leaves.front())->metadata;
    const auto is_on_one_node = [&](const config::Service::Need& need) {
        return services.file.is_on_one_node(need);
    };
    return service.kind == ServiceKind::single && leaves.size() == 1 && !is_needed && metadata &&
           metadata->offers("migrate_to") && std::ranges::none_of(service.needs, is_on_one_node);
}

void add_services(const Model& model, const Services& services, Deployment& deployment) {
    const auto& written = services.file.services;
    std::vector<bool> is_needed(written.size());
    for (const auto& service : written)
        for (const auto& need : service.needs)
            is_needed[need.service] = true;
    for (std::size_t at = 0; at < written.size(); ++at) {
        const auto& service = written[at];
        auto& deployed = deployment.services[service.name] = {
            .name = service.name,
            .kind = service.kind,
            .requested = service.requested,
            .max_restart = service.max_restart,
            .max_relocate = service.max_relocate,
            .failback = service.failback,
            .moves_live = moves_live(model, services, service, is_needed[at]),
            .size = service.size,
            .max_failures = service.max_failures,
            .failure_window = service.failure_window,
            .error_expiry = service.error_expiry,
            .promotes_all = service.promotes_all(),
            .required = service.required,
            .preferred = service.preferred};
        for (const auto& after : service.after)
            deployed.after.push_back(written[after.service].name);
        for (const auto& need : service.needs)
            deployed.needs.push_back({written[need.service].name, need.promoted});
    }
}

void add_resources(const Model& model, const Services& services, Deployment& deployment) {
    const auto lowers = find_lowers(model, services);
    std::vector<std::size_t> places(model.structure.size());
    deployment.resources.reserve(model.structure.leaves().size());
    for (const auto id : in_start_order(model.structure, lowers)) {
        places[id] = deployment.resources.size();
        auto& resource = deployment.resources.emplace_back(deploy_resource(model, services, id));
        for (const auto lower : lowers[id])
            resource.lowers.push_back({places[lower.id], lower.promoted});
        deployment.services.at(resource.service).resources.push_back(places[id]);
    }
}

/// An earlier release may have stored one, or its finding may be waived. The node then counts as lacking it.
std::vector<NodeSettings> without_unsafe_fence_agents(std::vector<NodeSettings> nodes) {
    for (auto& node : nodes) {
        std::vector<FenceAgentSettings> safe;
        for (auto& agent : node.fence_agents())
            if (const auto fault = profiles::known_fence_agent_fault(agent.program); fault.empty())
                safe.push_back(std::move(agent));
            else
                node.fence_agent_fault = fmt::format("{} {}", agent.program, fault);
        node.set_fence_agents(std::move(safe));
    }
    return nodes;
}

/// The start order is left out, since it depends on the profiles that a host has.
std::string digest_of(const DeployedService& service, const Deployment& deployment) {
    std::vector<std::string> parts;
    parts.reserve(service.resources.size());
    for (const auto at : service.resources)
        parts.push_back(deployment.resources[at].id + " " + deployment.resources[at].digest);
    std::ranges::sort(parts);
    if (service.promotes_all)
        parts.emplace_back("multi-primary");
    return digest(fmt::format("{} {}", static_cast<int>(service.kind), join(parts, " ")));
}

} // namespace

struct Approval {};

ValidatedDeployment validated_deployment(const LintResult& result) {
    const auto& cluster = *result.cluster;
    if (!cluster.service_file)
        throw InputError(cluster.sources.front()->name(), 0,
                         "this is not in ocf-ha's format, which is TOML with [service.NAME] tables");
    check_is_safe(result);
    check_can_run(result);
    const auto& model = *result.model;
    const auto& services = dynamic_cast<const Services&>(model.semantics());
    const auto& file = services.file;
    Deployment deployment{.nodes = without_unsafe_fence_agents(file.nodes),
                          .fence_timeout = file.fence_timeout,
                          .fence_on_failed_stop = file.fence_on_failed_stop,
                          .shutdown_policy = file.shutdown_policy,
                          .scheduling = file.scheduling,
                          .rules = cluster.affinity_rules,
                          .affinities = resolve_affinities(cluster.affinity_rules, cluster.nodes.size()),
                          .alerts = file.alerts,
                          .fence_after = file.fence_after};
    for (auto& rule : deployment.rules)
        rule.span = {}; // a deployment outlives its text
    add_services(model, services, deployment);
    add_resources(model, services, deployment);
    for (auto& [name, service] : deployment.services)
        service.digest = digest_of(service, deployment);
    return {std::move(deployment), Approval{}};
}

ValidatedDeployment validated_unstacked(Deployment deployment) {
    for (const auto& resource : deployment.resources)
        OCFKIT_ASSERT(resource.lowers.empty() && resource.identity_keys == std::vector{resource.id} &&
                          deployment.services.at(resource.service).needs.empty(),
                      "each resource stands alone");
    deployment.affinities = resolve_affinities(deployment.rules, deployment.nodes.size());
    return {std::move(deployment), Approval{}};
}

} // namespace ocfkit::lint
