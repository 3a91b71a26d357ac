#include "fix/fix_finder.hpp"
#include "semantics/services/findings.hpp"
#include "stack_finding.hpp"

namespace ocfkit::lint {
namespace {
namespace stack_colocation {

constexpr std::string_view page = R"(
An upper resource needs what a lower one provides on the same node. An order alone does not give
that: the upper starts on any node once the lower is up somewhere, and then works on an empty
directory of that node's own disk.

These give the guarantee: a colocation with score `INFINITY`, in either direction unless the upper is
a clone; a group; a chain of those; both following a third resource that runs on one node; bans that
leave both the same single node; an order between clones when the upper is interleaved. A lower that
provides only while promoted needs `with-rsc-role="Promoted"`.

These do not: any finite score, a third resource that follows both, a lone set with
`sequential="false"`, a `node-attribute` that several nodes share, the same preferred node.

It is a warning if the need is only usual, or if the answer depends on a rule that only the running
cluster can evaluate.

In ocf-ha's format a service runs on one node, and `needs` keeps it with the services that it lists.

Wrong:

    <rsc_colocation id="c" rsc="postgres" with-rsc="fs-pg" score="5000"/>

Right:

    <rsc_colocation id="c" rsc="postgres" with-rsc="fs-pg" score="INFINITY"/>
)";

std::string shortfall(const Model& model, const Stacking& stacking, Mention upper, Mention lower) {
    const auto& colocation = model.structure.cluster.colocations[upper.constraint];
    const auto& primary = colocation.sets[lower.set];
    const bool one_set = upper.set == lower.set;
    const int score = one_set ? primary.score.value_or(colocation.score) : colocation.score;
    if (model.structure.names_inside_clone(colocation))
        return "this names a resource inside a clone, so the first start ignores it; name the clone";
    if (form_of(model.structure, colocation) == Form::two_tags)
        return "Pacemaker ignores a colocation of one tag or template with another";
    if (model.sure.placement.in_one_loop(stacking.upper.id, stacking.lower.id))
        return "colocations form a loop through these two, and Pacemaker skips one of them";
    if (one_set && !primary.sequential)
        return "members of a set that is not sequential are not colocated with each other";
    if (score < 0)
        return "this pushes them apart";
    if (score < config::infinity)
        return "any score below INFINITY is only a preference";
    if (const auto exact = Placement::singles_out_nodes(model.instances, colocation.node_attribute);
        exact != Truth::yes)
        return fmt::format("several nodes {} one value of {}", exact == Truth::no ? "share" : "may share",
                           colocation.node_attribute);
    if (one_set ? (upper.place < lower.place) != primary.earlier_follow_later : upper.set > lower.set)
        return "this makes the lower follow the upper, and a clone may then run anywhere";
    if (stacking.promoted && primary.role != config::Role::promoted)
        return "without the Promoted role, any copy of the lower will do";
    if (colocation.sets[upper.set].role != config::Role::any)
        return "this binds only one role of the upper";
    if (colocation.lifetime)
        return "this applies only during its lifetime";
    return "this does not bind these two";
}

std::string story(const Model& model, const Stacking& stacking, const std::string& upper,
                  const std::string& lower) {
    const auto& uppers = model.sure.placement.nodes({stacking.upper.id});
    const auto& lowers = model.sure.placement.nodes(stacking.lower_in_role());
    const auto alone = [&](std::size_t node) {
        auto set = NodeSet::none_of(model.instances.nodes().size());
        set.insert(node);
        return set;
    };
    if (const auto awaited = model.sure.placement.withdrawn_by(stacking.lower_in_role());
        awaited && model.sure.placement.follows({stacking.upper.id}, stacking.lower_in_role()))
        return fmt::format("{0} waits node by node for {1}, and is not colocated with it. On a node without "
                           "{1}, {0} is withdrawn only after {2} has been placed there",
                           lower, model.structure[*awaited].id, upper);
    if (uppers.empty() || lowers.empty() || (uppers | lowers).size() < 2)
        return fmt::format("{} starts on a node where {} is not, so what it needs is not there", upper,
                           lower);
    // They are not confined to one node, so this choice leaves the upper another.
    const auto there = (lowers - uppers).empty() ? lowers.first() : (lowers - uppers).first();
    const auto here = (uppers - alone(there)).first();
    const auto& nodes = model.instances.nodes();
    return fmt::format("{0} starts on {1} while {2} is {3} only on {4}, so what it needs is not there", upper,
                       nodes[here].name, lower, stacking.promoted ? "promoted" : "up", nodes[there].name);
}

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    std::optional<Mentions> mentions;
    for (const auto& stacking : model.stackings) {
        if (stacking.placed == Truth::yes)
            continue;
        const auto& upper = structure[stacking.upper.id].id;
        const auto& lower = structure[stacking.lower.id].id;
        auto finding = stack_finding(model, stacking, stacking.placed,
                                     fmt::format("{} can run on a node where {} is not {}", upper, lower,
                                                 stacking.promoted ? "promoted" : "up"));
        if (!mentions)
            mentions.emplace(structure, structure.colocations);
        const auto meant = mentions->of_both(stacking.upper.id, stacking.lower.id);
        for (const auto& [above, below] : meant)
            finding.labels.push_back({structure.cluster.colocations[above.constraint].span,
                                      shortfall(model, stacking, above, below)});
        for (const auto id : {stacking.upper.id, stacking.lower.id}) {
            const auto group = structure.group_of(id);
            const auto loosened =
                group ? loosened_by(structure, *group, "collocated", "is not placed as one") : std::nullopt;
            if (loosened && loosened->text != finding.labels.back().text)
                finding.labels.push_back(*loosened);
        }
        finding.failure = story(model, stacking, upper, lower);
        finding.advice =
            structure.cluster.takes_constraints
                ? fmt::format("keep {} with {}, and remove whatever keeps them apart", upper, lower)
                : fmt::format("put {} in the list that {} belongs to", upper, lower);
        if (model.services)
            advise_need(model, stacking, finding);
        else
            finding.fixes = FixFinder(model).for_placement(stacking, meant);
        findings.push_back(std::move(finding));
    }
}

} // namespace stack_colocation
} // namespace

extern const Rule stack_colocation_rule{
    {"stack-colocation", "A resource can run on another node than one that it needs", stack_colocation::page},
    stack_colocation::check};

} // namespace ocfkit::lint
