#include "fix/fix_finder.hpp"
#include "semantics/services/findings.hpp"
#include "stack_finding.hpp"

namespace ocfkit::lint {
namespace {
namespace stack_order {

using config::Action;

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

std::string shortfall(const Model& model, const Stacking& stacking, Mention upper, Mention lower) {
    const auto& order = model.structure.cluster.orders[upper.constraint];
    const auto& first = order.sets[lower.set];
    const auto& then = order.sets[upper.set];
    const bool one_set = upper.set == lower.set;
    const auto kind = one_set ? first.kind.value_or(order.kind) : order.kind;
    if (model.structure.names_inside_clone(order))
        return "this names a resource inside a clone, so the first start ignores it; name the clone";
    if (one_set && !first.sequential)
        return "members of a set that is not sequential are not ordered among themselves";
    if (first.action >= Action::demote || then.action >= Action::demote)
        return "an order on stop or demote does not pass a restart on; order the starts";
    if (upper < lower)
        return "this order runs the other way";
    if (kind != config::OrderKind::mandatory)
        return kind == config::OrderKind::optional ? "an optional order applies only when both change at once"
                                                   : "this only keeps their actions from overlapping";
    if (!order.symmetrical)
        return "a one-way order does not stop the upper when the lower restarts";
    if (then.action == Action::promote)
        return then.action_implied
                   ? "then-action is left out, so it is promote too, and the start is not held back"
                   : "this holds back the upper's promotion, and not its start";
    if (stacking.promoted && first.action != Action::promote)
        return "this waits for the lower's start, and not for its promotion";
    if (!one_set && !first.require_all)
        return "with require-all=false, anything else that it waits for is enough";
    if (order.lifetime)
        return "this applies only during its lifetime";
    if (!model.sure.ordering.precedes(stacking.lower_in_role(), stacking.upper.id))
        return "clone-min on the lower, or a weaker order written earlier between the same two, undoes this";
    return "this does not tie the upper to the lower on its own node";
}

std::string story(const Model& model, const Stacking& stacking, const std::string& upper,
                  const std::string& lower) {
    if (const auto cause =
            model.sure.ordering.restarts_unpromoted(stacking.upper.id, stacking.lower_in_role()))
        return fmt::format("if {0} restarts, {1} is demoted and restarted under the running {2}: {0} is "
                           "ordered before its start, and not before its promotion",
                           model.structure[*cause].id, lower, upper);
    if (const auto cause = model.sure.ordering.restarts_unheard(stacking.upper.id, stacking.lower_in_role()))
        return fmt::format("if {} fails, {} is restarted under the running {}: an order from a group or "
                           "clone misses a restart that another order brings to a part of it",
                           model.structure[*cause].id, lower, upper);
    if (model.sure.ordering.precedes(stacking.lower_in_role(), stacking.upper.id))
        return fmt::format(
            "the order reaches {0} only through something that is not kept on the same node. If {1} "
            "leaves {0}'s node, that need not stop, so {1} does not wait for {0}",
            upper, lower);
    if (stacking.promoted)
        return fmt::format("{0} starts before {1} is promoted, and still runs when {1} is demoted", upper,
                           lower);
    const auto& verb = stacking.lower.provision->declared->verb;
    return fmt::format("if {} fails, it is {} under the running {}", lower, verb.empty() ? "restarted" : verb,
                       upper);
}

/// For where no fix can be written.
void advise(const Model& model, const Stacking& stacking, Finding& finding) {
    const auto& structure = model.structure;
    const auto& upper = finding.resources[0];
    const auto& lower = finding.resources[1];
    if (model.services) {
        advise_need(model, stacking, finding);
    } else if (const auto group = common_group(structure, stacking)) {
        if (const auto loosened =
                loosened_by(structure, *group, "ordered", "starts its members in any order"))
            finding.labels.push_back(*loosened);
        finding.advice =
            fmt::format("keep group {} ordered, with {} before {}", structure[*group].id, lower, upper);
    } else if (!structure.cluster.takes_constraints) {
        finding.advice = fmt::format("put {} in the list that {} belongs to", upper, lower);
    } else if (model.sure.ordering.precedes({stacking.upper.id}, stacking.lower.id)) {
        finding.advice = fmt::format("undo the orders that start {} before {}", upper, lower);
    } else if (const auto early =
                   model.sure.ordering.restarts_unpromoted(stacking.upper.id, stacking.lower_in_role())) {
        finding.advice = fmt::format("order {} before the promotion of {} too", structure[*early].id, lower);
    } else if (const auto unheard =
                   model.sure.ordering.restarts_unheard(stacking.upper.id, stacking.lower_in_role())) {
        finding.advice =
            fmt::format("add a mandatory order that starts {} before {}", structure[*unheard].id, upper);
    } else {
        finding.advice = fmt::format("add a mandatory order that starts {} before {}", lower, upper);
    }
}

void check(const Model& model, Findings& findings) {
    std::optional<Mentions> mentions;
    FixFinder finder(model);
    for (const auto& stacking : model.stackings) {
        if (stacking.ordered == Truth::yes)
            continue;
        const auto& upper = model.structure[stacking.upper.id].id;
        const auto& lower = model.structure[stacking.lower.id].id;
        auto finding = stack_finding(model, stacking, stacking.ordered,
                                     fmt::format("{} can start before, or outlive, {}{}", upper,
                                                 stacking.promoted ? "the promotion of " : "", lower));
        if (!mentions)
            mentions.emplace(model.structure, model.structure.orders);
        const auto meant = mentions->of_both(stacking.upper.id, stacking.lower.id);
        for (const auto& [above, below] : meant)
            finding.labels.push_back({model.structure.cluster.orders[above.constraint].span,
                                      shortfall(model, stacking, above, below)});
        finding.failure = story(model, stacking, upper, lower);
        advise(model, stacking, finding);
        if (!model.services)
            finding.fixes = finder.for_order(stacking, meant);
        findings.push_back(std::move(finding));
    }
}

} // namespace stack_order
} // namespace

extern const Rule stack_order_rule{
    {"stack-order", "A resource can start before, or outlive, one that it needs", stack_order::page},
    stack_order::check};

} // namespace ocfkit::lint
