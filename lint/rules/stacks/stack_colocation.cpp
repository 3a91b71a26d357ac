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

std::string failure_of(const Model& model, const Stacking& stacking, const std::string& upper,
                       const std::string& lower) {
    const auto& uppers = model.sure.placement.nodes({stacking.upper.id});
    const auto& lowers = model.sure.placement.nodes(stacking.lower_in_role());
    const auto alone = [&](std::size_t node) {
        auto set = NodeSet::none_of(model.instances.nodes().size());
        set.insert(node);
        return set;
    };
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
    for (const auto& stacking : model.stackings) {
        if (stacking.placed == Truth::yes)
            continue;
        const auto& upper = structure[stacking.upper.id].id;
        const auto& lower = structure[stacking.lower.id].id;
        auto finding = stack_finding(model, stacking, stacking.placed,
                                     fmt::format("{} can run on a node where {} is not {}", upper, lower,
                                                 stacking.promoted ? "promoted" : "up"));
        finding.failure = failure_of(model, stacking, upper, lower);
        model.semantics().advise_colocation(stacking, finding);
        findings.push_back(std::move(finding));
    }
}

} // namespace stack_colocation
} // namespace

extern const Rule stack_colocation_rule{
    {"stack-colocation", "A resource can run on another node than one that it needs", stack_colocation::page},
    stack_colocation::check};

} // namespace ocfkit::lint
