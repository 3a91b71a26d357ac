#include "rule.hpp"
#include "semantics/pacemaker/steps.hpp"

namespace ocfkit::lint {
namespace {
namespace ignored_constraint {

constexpr std::string_view page = R"(
The scheduler logs an error for these constraints, and goes on without them. This is a warning; if a
stack rests on the constraint, the stack's rule gives the error.

- It names a resource inside a clone, which Pacemaker knows only after that has run somewhere.
- Both sides of a plain colocation are tags or templates.
- A colocation is mandatory, and one side is a group with `collocated=false`.
- The follower is an interleaved clone, and the two clones allow different numbers of copies on a node.

Wrong:

    colocation c inf: web-tag disk-tag

Right: write the two tags as two resource sets.
)";

std::string_view fault_of(const Structure& structure, const config::Colocation& colocation,
                          const Members& members) {
    const auto form = form_of(structure, colocation);
    if (form == Form::two_tags)
        return "two tags or templates cannot be colocated";
    if (form != Form::plain || members[0].empty() || members[1].empty())
        return "";
    const auto follower = members[0][0];
    const auto primary = members[1][0];
    const auto is_scattered = [&](ResourceId id) {
        return structure[id].kind == Resource::Kind::group &&
               structure.flag(id, "collocated", true) == Truth::no;
    };
    if (colocation.score >= config::infinity && (is_scattered(follower) || is_scattered(primary)))
        return "a group with collocated=false has no one node";
    const auto per_node = [&](ResourceId id) {
        return structure.flag(id, "globally-unique", false) == Truth::no
                   ? 1
                   : structure.number(id, "clone-node-max").value_or(1);
    };
    if (structure[follower].kind == Resource::Kind::clone &&
        structure[primary].kind == Resource::Kind::clone && colocation.sets[1].role == config::Role::any &&
        structure.flag(follower, "interleave", false) == Truth::yes &&
        per_node(follower) != per_node(primary))
        return "clones with different clone-node-max cannot be interleaved";
    return "";
}

void check_names(const Structure& structure, const config::Constraint& constraint, Findings& findings) {
    if (!structure.names_inside_clone(constraint))
        return;
    for (const auto& set : constraint.sets)
        for (const auto& member : set.members)
            if (const auto id = structure.find(member.id);
                id && structure.clone_of(*id).value_or(*id) != *id) {
                const auto& clone = structure[structure.outermost(*id)].id;
                findings.push_back(
                    {.severity = Severity::warning,
                     .resources = {member.id, clone},
                     .message = fmt::format("constraint {} names {}, which is inside {}", constraint.id,
                                            member.id, clone),
                     .labels = {{constraint.span}},
                     .failure = "Pacemaker ignores the constraint when the resource first starts",
                     .advice = "name " + clone});
                return;
            }
}

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    if (!model.semantics().has_cib())
        return;
    for (const auto& order : structure.cluster.orders)
        check_names(structure, order, findings);
    for (const auto& location : structure.cluster.locations)
        check_names(structure, location, findings);
    for (std::size_t at = 0; at < structure.colocations.size(); ++at) {
        const auto& colocation = structure.cluster.colocations[at];
        check_names(structure, colocation, findings);
        if (const auto fault = fault_of(structure, colocation, structure.colocations[at]); !fault.empty())
            findings.push_back(
                {.severity = Severity::warning,
                 .resources = {colocation.sets[0].members[0].id, colocation.sets[1].members[0].id},
                 .message = fmt::format("colocation {} cannot be kept as it is written", colocation.id),
                 .labels = {{colocation.span}},
                 .why = std::string(fault),
                 .failure = "the resources can run on different nodes"});
    }
}

} // namespace ignored_constraint
} // namespace

extern const Rule ignored_constraint_rule{
    {"ignored-constraint", "Pacemaker discards a constraint", ignored_constraint::page},
    ignored_constraint::check};

} // namespace ocfkit::lint
