#include "model/evidence.hpp"
#include "stack_finding.hpp"

#include <set>

namespace ocfkit::lint {
namespace {
namespace stack_order {

constexpr std::string_view page = R"(
An upper resource needs what a lower one provides: a bind mount its source, a mount its volume, a
database the mount that holds its data. The upper must start after the lower, stop before it, and
restart with it. Otherwise data lands on the disk beneath the mount, or a stop kills the upper's
processes.

These give the guarantee: a mandatory, symmetrical order on start; an earlier place in an ordered
group or a sequential set; a chain of those. A lower that provides only while promoted needs
`first-action="promote"` and `then-action="start"`. A chain from a clone holds only if each resource
in it is colocated with the one before.

These do not: colocation, `kind="Optional"`, `kind="Serialize"`, `score="0"`, `symmetrical="false"`,
an order on stop, `require-all="false"`.

It is a warning if the need is only usual, or if the answer depends on a rule that only the running
cluster can evaluate.

In ocf-ha's format the order inside a service is derived. A need that crosses services must be declared,
as `needs = ["db"]` or `needs = ["drbd:promoted"]`.

Wrong:

    <rsc_order id="o" first="fs-data" then="bind-app" kind="Optional"/>

Right:

    <rsc_order id="o" first="fs-data" then="bind-app" kind="Mandatory"/>
)";

std::string failure_of(const Stacking& stacking, const std::string& upper, const std::string& lower) {
    if (stacking.promoted)
        return fmt::format("{0} starts before {1} is promoted, and still runs when {1} is demoted", upper,
                           lower);
    const auto& verb = stacking.lower.provision->declared->verb;
    return fmt::format("if {} fails, it is {} under the running {}", lower, verb.empty() ? "restarted" : verb,
                       upper);
}

/// For a need that any order meets. A mandatory one would bring restarts that the upper can do without.
Finding early_start(const Model& model, const Stacking& stacking, const std::string& upper,
                    const std::string& lower) {
    const auto& structure = model.structure;
    const auto whole = [&](ResourceId id) {
        return structure[structure.clone_of(id).value_or(structure.group_of(id).value_or(id))].id;
    };
    auto finding =
        stack_finding(model, stacking, Truth::no, fmt::format("{} can start before {}", upper, lower));
    finding.failure = fmt::format("when both start, {} may not find what it needs yet", upper);
    finding.advice = whole(stacking.upper.id) == whole(stacking.lower.id)
                         ? fmt::format("put {} before {}", lower, upper)
                         : fmt::format("add an order that starts {} before {}; an optional one is enough",
                                       whole(stacking.lower.id), whole(stacking.upper.id));
    return finding;
}

void check(const Model& model, Findings& findings) {
    std::set<std::pair<ResourceId, ResourceId>> early; // one order mends a whole group
    for (const auto& stacking : model.stackings) {
        if (stacking.ordered == Truth::yes)
            continue;
        const auto& upper = model.structure[stacking.upper.id].id;
        const auto& lower = model.structure[stacking.lower.id].id;
        if (stacking.upper.need->declared->order == profiles::NeededOrder::optional &&
            model.semantics().has_cib()) {
            const auto id = stacking.upper.id;
            if (model.evidence().is_whole() &&
                early.emplace(model.structure.group_of(id).value_or(id), stacking.lower.id).second)
                findings.push_back(early_start(model, stacking, upper, lower));
            continue;
        }
        auto finding = stack_finding(model, stacking, stacking.ordered,
                                     fmt::format("{} can start before, or outlive, {}{}", upper,
                                                 stacking.promoted ? "the promotion of " : "", lower));
        finding.failure = failure_of(stacking, upper, lower);
        model.semantics().advise_order(stacking, finding);
        findings.push_back(std::move(finding));
    }
}

} // namespace stack_order
} // namespace

extern const Rule stack_order_rule{
    {"stack-order", "A resource can start before, or outlive, one that it needs", stack_order::page},
    stack_order::check};

} // namespace ocfkit::lint
