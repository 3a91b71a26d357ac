#include "rule.hpp"
#include "semantics/pacemaker/anchors.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace affinity_conflict {

constexpr std::string_view page = R"(
Mandatory placement rules contradict each other, so Pacemaker leaves a resource stopped. Either two
resources must be together and apart at once, or a resource must run with others that are allowed on
none of its nodes.

Wrong:

    <group id="web"> fs-www, httpd </group>
    <rsc_colocation id="c" rsc="httpd" with-rsc="fs-www" score="-INFINITY"/>

Right: remove one of the rules, or give it a finite score.

It is a warning if a resource must run with two others that nothing ties to each other. Pacemaker
places those two first, often on different nodes, and then leaves the resource stopped. This is what
happens when a later member of a group, and not the group, is colocated with something outside it.

Proxmox drops each affinity rule that is at odds with another, or that cannot hold, and says so only
in its log. Each such rule is reported, with those that it is at odds with. It is a warning if that
rests only on a guess at the number of nodes.

ocf-ha judges its rules in the same way, with a `together` rule named `A-needs-B` for each need of a
single service or a promoted copy. It drops none, and refuses the configuration. So it does if a
`together` or `apart` rule names a plain clone, or if no node allows a service and all that it needs.
)";

/// Of a constraint between two large sets, only this many members of each are paired.
constexpr std::size_t most_paired = 100;

std::span<const InRole> first_of(const std::vector<InRole>& side) {
    return std::span(side).first(std::min(side.size(), most_paired));
}

void check_separation(const Model& model, const Separation& apart, Findings& findings) {
    const auto& placement = model.sure.placement;
    for (const auto left : first_of(apart.dependents))
        for (const auto right : first_of(apart.primaries)) {
            const bool tied = placement.follows(left, right) || placement.follows(right, left) ||
                              placement.share_an_anchor(left, right);
            const bool cornered = model.instances.nodes().size() > 1 &&
                                  (placement.nodes(left) & placement.nodes(right)).size() == 1 &&
                                  (placement.nodes(left) | placement.nodes(right)).size() == 1;
            if (!tied && !cornered)
                continue;
            const auto& one = model.structure[left.id];
            const auto& other = model.structure[right.id];
            findings.push_back(
                {.resources = {one.id, other.id},
                 .message = fmt::format("{} and {} must be both together and apart", one.id, other.id),
                 .labels = {{apart.constraint->span, "this keeps them apart"}, {one.span}, {other.span}},
                 .why = tied ? "a group or mandatory colocations keep them together"
                             : "locations leave both the same single node",
                 .failure = "at least one of them never starts",
                 .advice = "remove one of the rules, or give it a finite score"});
            return;
        }
}

std::string nodes_in_words(const Model& model, ResourceId id, const NodeSet& nodes) {
    std::vector<std::string> names;
    for (std::size_t node = 0; node < model.instances.nodes().size(); ++node)
        if (nodes.contains(node))
            names.push_back(model.instances.nodes()[node].name);
    return fmt::format("{} may run on {}", model.structure[id].id, enumerate(names));
}

void check_leaf(const Model& model, ResourceId id, Findings& findings) {
    const auto& placement = model.sure.placement;
    const auto& own = placement.located(id).runs;
    if (own.empty() || !placement.nodes({id}).empty())
        return;
    const auto& resource = model.structure[id];
    Finding finding{.resources = {resource.id},
                    .labels = {{resource.span, nodes_in_words(model, id, own)}},
                    .failure = resource.id + " never starts",
                    .advice = "widen a location constraint, or remove a colocation"};
    auto left = own;
    for (const auto primary : placement.primaries_of({id}, most_paired)) {
        // One that has no node either is the cause, unless the two follow each other.
        const bool mutual = placement.follows(primary, {id});
        const auto& theirs = mutual ? placement.located(primary.id).runs : placement.nodes(primary);
        if (theirs.empty() || (mutual && primary.id > id))
            return;
        if ((left - theirs).empty())
            continue;
        left = left & theirs;
        finding.resources.push_back(model.structure[primary.id].id);
        finding.labels.push_back(
            {model.structure[primary.id].span, nodes_in_words(model, primary.id, theirs)});
    }
    if (!left.empty())
        return;
    finding.message = fmt::format("{} must run with {}, and no node allows them all", resource.id,
                                  enumerate({finding.resources.begin() + 1, finding.resources.end()}));
    findings.push_back(std::move(finding));
}

/// Reported where the two lines of colocations meet, and not for all that follows there.
void check_rivals(const Model& model, const Anchors& anchors, InRole leaf, Findings& findings) {
    const auto& placement = model.sure.placement;
    const auto rivals = anchors.rivals(leaf);
    if (!rivals || placement.nodes(leaf).empty() ||
        std::ranges::any_of(placement.primaries_of(leaf, most_paired),
                            [&](InRole primary) { return anchors.rivals(primary).has_value(); }))
        return;
    const bool repel = anchors.repel(*rivals);
    // Promotions are not spread over the nodes, so two of them mostly fall together.
    if (!repel && (anchors.attract(*rivals) || (rivals->first.promoted && rivals->second.promoted)))
        return;
    // If one of the two needs the other, stack-colocation says so.
    const auto is_on = [&](InRole upper, InRole lower) {
        return std::ranges::any_of(
            std::ranges::equal_range(model.stackings, upper.id, {},
                                     [](const Stacking& stacking) { return stacking.upper.id; }),
            [&](const Stacking& stacking) { return stacking.lower.id == lower.id; });
    };
    if (is_on(rivals->first, rivals->second) || is_on(rivals->second, rivals->first))
        return;
    const auto& resource = model.structure[leaf.id];
    const auto& one = model.structure[rivals->first.id];
    const auto& other = model.structure[rivals->second.id];
    findings.push_back(
        {.severity = Severity::warning,
         .resources = {resource.id, one.id, other.id},
         .message = fmt::format("{} runs only while {} and {} happen to be on one node", resource.id, one.id,
                                other.id),
         .labels = {{resource.span, "groups and colocations make it follow both"}, {one.span}, {other.span}},
         .why = repel ? "a negative colocation, or the nodes that they prefer, drive the two apart"
                      : "nothing ties the two to each other, and Pacemaker spreads resources over the nodes",
         .failure = fmt::format("{} and {} are placed on different nodes, and {} stays stopped", one.id,
                                other.id, resource.id),
         .advice = fmt::format("colocate {} with {}, or put all that {} needs in one group", other.id, one.id,
                               resource.id)});
}

void check(const Model& model, Findings& findings) {
    // A constraint that was passed over may be the one that ties them.
    const bool is_whole =
        std::ranges::none_of(model.structure.cluster.parse_issues, [](const config::ParseIssue& issue) {
            return issue.kind == config::ParseIssue::Kind::reference ||
                   issue.kind == config::ParseIssue::Kind::unfollowed;
        });
    if (is_whole && !model.structure.colocations.empty()) {
        const Anchors anchors(model);
        for (const auto id : model.structure.leaves())
            check_rivals(model, anchors, {id}, findings);
    }
    for (const auto& apart : model.sure.placement.separations())
        check_separation(model, apart, findings);
    for (const auto id : model.structure.leaves())
        check_leaf(model, id, findings);
    for (const auto& manager : model.managers)
        manager->report_affinity_conflicts(findings);
}

} // namespace affinity_conflict
} // namespace

extern const Rule affinity_conflict_rule{
    {"affinity-conflict", "Placement rules cannot all hold", affinity_conflict::page},
    affinity_conflict::check};

} // namespace ocfkit::lint
