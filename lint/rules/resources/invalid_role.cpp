#include "rule.hpp"

#include <ocfkit/schema/ocf.hpp>

namespace ocfkit::lint {
namespace {
namespace invalid_role {

using config::Role;

constexpr std::string_view page = R"(
Only a promotable clone has the roles Promoted and Unpromoted, and the actions promote and demote. A
constraint that asks for them of anything else never applies, or holds its other resource back for
ever.

It is a warning where no harm need follow: an Unpromoted role, a monitor for a role, a promote that is
only implied because `then-action` is left out, and a promotable clone of an agent that lists no
promote action. Pacemaker refuses to promote anything but an OCF agent.

In ocf-ha's format it is an error to need `:promoted` of a service that is not promotable, for a clone
to need what runs on one node, and for a promotable service to have no agent that promotes.

Wrong:

    <clone id="c"> ... </clone>
    <rsc_colocation id="x" rsc="ip" with-rsc="c" with-rsc-role="Promoted" score="INFINITY"/>

Right: set `promotable="true"` on the clone, or drop the role.
)";

Finding not_promotable(const Structure& structure, ResourceId id, Severity severity,
                       const std::string& message, Span where) {
    Finding finding{.severity = severity,
                    .resources = {structure[id].id},
                    .message = fmt::format("{}, but {} is not a promotable clone", message, structure[id].id),
                    .labels = {{where}, {structure[id].span, "not promotable"}},
                    .advice = "make it one, or drop the role or action"};
    if (const auto leaves = structure.leaves(id); leaves.size() == 1 && leaves[0] != id)
        finding.resources.push_back(structure[leaves[0]].id);
    return finding;
}

void check_constraint(const Structure& structure, const config::Constraint& constraint,
                      const Members& members, Role for_all, Findings& findings) {
    for (std::size_t at = 0; at < constraint.sets.size(); ++at) {
        const auto& set = constraint.sets[at];
        const auto role = set.role == Role::any ? for_all : set.role;
        const bool by_action = set.action == config::Action::promote || set.action == config::Action::demote;
        if (!by_action && role != Role::promoted && role != Role::unpromoted)
            continue;
        std::string wish = role == Role::promoted ? "the Promoted role" : "the Unpromoted role";
        if (by_action)
            wish = set.action == config::Action::promote ? "promote" : "demote";
        for (const auto id : members[at]) {
            if (structure.is_promotable(id))
                continue;
            auto& finding = findings.emplace_back(not_promotable(
                structure, id, error_if(by_action ? !set.action_implied : role == Role::promoted),
                fmt::format("constraint {} {} {}", constraint.id, set.action_implied ? "implies" : "names",
                            wish),
                constraint.span));
            if (set.action_implied)
                finding.advice = "name the second action too";
        }
    }
}

void check_leaf(const Model& model, ResourceId id, Findings& findings) {
    const auto& structure = model.structure;
    const auto& resource = structure[id];
    if (model.semantics().is_promotable(id)) {
        const auto can_promote = [&](ResourceId leaf) {
            const auto* agent = model.instances.agent(leaf);
            return agent != nullptr ? !agent->metadata || agent->metadata->offers("promote")
                                    : structure.agent_of(leaf).empty();
        };
        const auto& name = structure.agent_of(id);
        const bool is_refused = model.semantics().has_cib() && !name.empty() && !name.starts_with("ocf:");
        if (const auto clone = structure.clone_of(id); clone && (is_refused || !can_promote(id)))
            findings.push_back({.severity = error_if(is_refused),
                                .resources = {resource.id, structure[*clone].id},
                                .message = fmt::format("{} is promotable, but {} has no promote action",
                                                       structure[*clone].id, structure.agent_of(id)),
                                .labels = {{resource.span}, {structure[*clone].span, "promotable"}},
                                .failure = "no copy is ever promoted"});
        return;
    }
    for (const auto& operation : resource.operations)
        if (const auto* role = config::find_setting(operation.options, "role");
            role != nullptr && schema::promotion_role(role->value) == "Promoted")
            findings.push_back(not_promotable(
                structure, id, Severity::warning,
                fmt::format("operation {} is for the Promoted role", operation.name), role->span));
}

void check(const Model& model, Findings& findings) {
    report_parse_issues(model, config::ParseIssue::Kind::role, findings);
    for (const auto& manager : model.managers)
        manager->report_invalid_roles(findings);
    const auto& structure = model.structure;
    const auto check_all = [&](const auto& constraints, const std::vector<Members>& members) {
        for (std::size_t at = 0; at < constraints.size(); ++at)
            check_constraint(structure, constraints[at], members[at], Role::any, findings);
    };
    check_all(structure.cluster.orders, structure.orders);
    check_all(structure.cluster.colocations, structure.colocations);
    check_all(structure.cluster.tickets, structure.tickets);
    for (std::size_t at = 0; at < structure.locations.size(); ++at)
        for (const auto& preference : structure.cluster.locations[at].preferences)
            check_constraint(structure, structure.cluster.locations[at], structure.locations[at],
                             preference.role, findings);
    for (const auto id : structure.leaves())
        check_leaf(model, id, findings);
}

} // namespace invalid_role
} // namespace

extern const Rule invalid_role_rule{
    {"invalid-role", "A resource is given a role that it cannot have", invalid_role::page},
    invalid_role::check};

} // namespace ocfkit::lint
