// What the rules say of ocf-ha's format.

#include "services.hpp"

#include "semantics/affinity_conflicts.hpp"

#include <ocfkit/profiles/fence_agents.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

/// More needs than this are left out of advice.
constexpr std::size_t most_repeated = 10;
constexpr const char* widening = "widen a strict rule, so that they have a node in common";

std::string written_need(const std::string& service, bool promoted) {
    return fmt::format("\"{}{}\"", service, promoted ? ":promoted" : "");
}

std::string needs_line(const config::ServiceFile& file, const Stacking& stacking) {
    const auto& needs = file.service_of(stacking.upper.id).needs;
    const auto lower = file.memberships[stacking.lower.id].service;
    std::vector<std::string> items;
    if (needs.size() > most_repeated)
        items.emplace_back("...");
    else
        for (const auto& need : needs)
            if (need.service != lower)
                items.push_back(written_need(file.services[need.service].name, need.promoted));
    items.push_back(written_need(file.services[lower].name, stacking.promoted));
    return fmt::format("needs = [{}]", join(items, ", "));
}

} // namespace

void Services::report_related_clones(Findings& findings) const {
    for (const auto& rule : structure_.cluster.affinity_rules)
        for (const auto& name : rule.services)
            if (const auto at = file.find_service(name);
                at && rule.kind != AffinityRule::Kind::nodes && file.services[*at].kind == ServiceKind::clone)
                findings.push_back(
                    {.resources = {rule.id, name},
                     .message = fmt::format("rule {} cannot hold: {} is a clone, and has no one node",
                                            rule.id, name),
                     .labels = {{rule.span}, {file.services[*at].span, "this runs on every node"}},
                     .failure = "ocf-ha refuses the configuration",
                     .advice =
                         "give a clone only a rule with nodes; a service that uses it lists it in 'needs'"});
}

/// Each member may have nodes left, and yet the clones that they need leave them none in common.
void Services::report_stranded_group(const std::vector<std::string>& group, Findings& findings) const {
    auto left = NodeSet::all_of(instances_.nodes().size());
    Finding finding{.failure = "at least one of them never starts", .advice = widening};
    for (const auto& name : group) {
        const auto at = file.find_service(name);
        if (!at || nodes(*at, true).empty())
            return;
        if ((left - nodes(*at, true)).empty())
            continue;
        left = left & nodes(*at, true);
        finding.resources.push_back(name);
        finding.labels.push_back({file.services[*at].span});
    }
    if (!left.empty())
        return;
    finding.message = enumerate(finding.resources) + " stay together, but no node allows all that they need";
    findings.push_back(std::move(finding));
}

void Services::advise_need(const Stacking& stacking, Finding& finding) const {
    const auto& upper = file.service_of(stacking.upper.id);
    const auto& lower = file.service_of(stacking.lower.id);
    const auto& name = structure_[stacking.upper.id].id;
    // Even a guess among several is an error: one line settles it.
    finding.severity = error_if(!stacking.soft);
    if (upper.kind != ServiceKind::single &&
        file.is_on_one_node({file.memberships[stacking.lower.id].service, stacking.promoted})) {
        finding.advice = fmt::format("{} is a clone, so move {} to a service that runs once, and give that",
                                     upper.name, name);
        finding.statements = {fmt::format("needs = [{}]", written_need(lower.name, stacking.promoted))};
    } else if (keeps_inside(stacking.lower.id, {stacking.upper.id})) {
        finding.advice = fmt::format("service {} needs {}, so put {} and {} in one service", lower.name,
                                     upper.name, name, structure_[stacking.lower.id].id);
    } else {
        finding.advice = fmt::format("declare the need in [service.{}]", upper.name);
        finding.statements = {needs_line(file, stacking)};
    }
}

void Services::advise_clone_options(ResourceId, Finding& finding) const {
    finding.advice = "give it a service of that kind, with clone = true or promotable = true. ocf-ha runs "
                     "one copy on a node, and none is globally unique";
}

void Services::advise_host_data(const Demand& demand, Finding& finding) const {
    const auto& service = file.service_of(demand.id);
    finding.severity = error_if(!demand.need->declared->soft);
    finding.advice =
        fmt::format("put that on storage that a resource provides, or pin {0} to one node with a "
                    "strict rule. If each node's own copy will do, add to [service.{0}]",
                    service.name);
    finding.statements = {"host_data_may_differ = true"};
}

void Services::report_invalid_roles(Findings& findings) const {
    const auto promotes = [this](ResourceId id) { return is_promotable(id); };
    for (const auto& service : file.services)
        if (service.promotes() && std::ranges::none_of(structure_.leaves(service.whole), promotes))
            findings.push_back(
                {.resources = {service.name},
                 .message = fmt::format("{} is promotable, but none of its agents has a promote action",
                                        service.name),
                 .labels = {{service.span}},
                 .failure = "no copy is ever promoted",
                 .advice = "write clone = true in its place"});
    for (const auto id : structure_.leaves())
        if (const auto& service = file.service_of(id);
            service.promotes_all() && is_promotable(id) &&
            !instances_.variants(id).front().instance.allows_multi_primary)
            findings.push_back(
                {.resources = {service.name, structure_[id].id},
                 .message = fmt::format("{} is multi_primary, but no profile says that {} allows that",
                                        service.name, structure_.agent_of(id)),
                 .labels = {{service.multi_primary}, {structure_[id].span, "each copy would be promoted"}},
                 .failure = "several copies take writes, and their data drifts apart",
                 .advice =
                     "drop multi_primary. If the agent is made for it, add <multi-primary/> to its profile"});
}

void Services::report_unsafe_fence_agents(Findings& findings) const {
    for (const auto& node : file.nodes) {
        const auto agents = node.fence_agents();
        for (std::size_t at = 0; at < agents.size(); ++at)
            if (const auto fault = profiles::known_fence_agent_fault(agents[at].program); !fault.empty())
                findings.push_back(
                    {.resources = {node.name},
                     .message = fmt::format("node {}: {} {}", node.name, agents[at].program, fault),
                     .labels = {{file.fence_agent_spans.at(node.name).at(at)}},
                     .failure = fmt::format(
                         "the services of {} would start elsewhere while they still run there", node.name),
                     .advice = "use an agent that cuts the power, or only a watchdog"});
    }
}

void Services::report_stranded_services(Findings& findings) const {
    const auto is_stranded = [&](const config::Service::Need& need) {
        return nodes(need.service, need.promoted).empty();
    };
    for (std::size_t at = 0; at < file.services.size(); ++at) {
        const auto& service = file.services[at];
        if (!nodes(at, true).empty() || std::ranges::any_of(service.needs, is_stranded))
            continue;
        Finding finding{.resources = {service.name},
                        .message = fmt::format("no node allows both {} and all that it needs", service.name),
                        .labels = {{service.span}},
                        .failure = service.name + " never starts",
                        .advice = widening};
        for (const auto& need :
             std::span(service.needs).first(std::min(service.needs.size(), most_repeated))) {
            finding.resources.push_back(file.services[need.service].name);
            finding.labels.push_back({need.span, "it needs this on its own node"});
        }
        findings.push_back(std::move(finding));
    }
}

void Services::report_affinity_conflicts(Findings& findings) const {
    report_conflicting_rules(
        structure_.cluster,
        {.fate = "cannot hold", .opponent = "at odds with it", .failure = "ocf-ha refuses the configuration"},
        findings);
    report_related_clones(findings);
    for (const auto& group : affinities.groups)
        report_stranded_group(group, findings);
    report_stranded_services(findings);
}

} // namespace ocfkit::lint
