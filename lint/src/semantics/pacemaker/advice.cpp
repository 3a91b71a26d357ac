// Why Pacemaker does not keep a stack, and what to write.

#include "pacemaker.hpp"

#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

/// Why an order that names both resources is not enough.
std::string order_shortfall(const Model& model, const Stacking& stacking, Mention upper, Mention lower) {
    using config::Action;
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

/// Where orders lead from the lower to the upper, the failure is not the plain one.
void tell_order_failure(const Model& model, const Stacking& stacking, Finding& finding) {
    const auto& ordering = model.sure.ordering;
    const auto& upper = finding.resources[0];
    const auto& lower = finding.resources[1];
    if (const auto early = ordering.restarts_unpromoted(stacking.upper.id, stacking.lower_in_role()))
        finding.failure =
            fmt::format("if {0} restarts, {1} is demoted and restarted under the running {2}: {0} is "
                        "ordered before its start, and not before its promotion",
                        model.structure[*early].id, lower, upper);
    else if (const auto unheard = ordering.restarts_unheard(stacking.upper.id, stacking.lower_in_role()))
        finding.failure =
            fmt::format("if {} fails, {} is restarted under the running {}: an order from a group or "
                        "clone misses a restart that another order brings to a part of it",
                        model.structure[*unheard].id, lower, upper);
    else if (ordering.precedes(stacking.lower_in_role(), stacking.upper.id))
        finding.failure = fmt::format(
            "the order reaches {0} only through something that is not kept on the same node. If {1} "
            "leaves {0}'s node, that need not stop, so {1} does not wait for {0}",
            upper, lower);
}

/// For where no fix can be written.
std::string order_advice(const Model& model, const Stacking& stacking) {
    const auto& structure = model.structure;
    const auto& ordering = model.sure.ordering;
    const auto& upper = structure[stacking.upper.id].id;
    const auto& lower = structure[stacking.lower.id].id;
    if (const auto group = common_group(structure, stacking))
        return fmt::format("keep group {} ordered, with {} before {}", structure[*group].id, lower, upper);
    if (ordering.precedes({stacking.upper.id}, stacking.lower.id))
        return fmt::format("undo the orders that start {} before {}", upper, lower);
    if (const auto early = ordering.restarts_unpromoted(stacking.upper.id, stacking.lower_in_role()))
        return fmt::format("order {} before the promotion of {} too", structure[*early].id, lower);
    const auto unheard = ordering.restarts_unheard(stacking.upper.id, stacking.lower_in_role());
    return fmt::format("add a mandatory order that starts {} before {}",
                       unheard ? structure[*unheard].id : lower, upper);
}

/// A constraint between the two would leave the upper stopped.
std::string regrouping_advice(const Finding& finding) {
    return fmt::format("move {1} into the group of {0}, or stop driving apart what the two follow",
                       finding.resources[0], finding.resources[1]);
}

/// Why a colocation that names both resources is not enough.
std::string colocation_shortfall(const Model& model, const Stacking& stacking, Mention upper, Mention lower) {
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

} // namespace

void Pacemaker::advise_order(const Stacking& stacking, Finding& finding) const {
    const auto& structure = model_.structure;
    if (!in_orders_)
        in_orders_.emplace(structure, structure.orders);
    const auto meant = in_orders_->of_both(stacking.upper.id, stacking.lower.id);
    for (const auto& [above, below] : meant)
        finding.labels.push_back({structure.cluster.orders[above.constraint].span,
                                  order_shortfall(model_, stacking, above, below)});
    if (const auto group = common_group(structure, stacking))
        if (const auto loosened =
                loosened_by(structure, *group, "ordered", "starts its members in any order"))
            finding.labels.push_back(*loosened);
    const auto& ordering = model_.sure.ordering;
    if (const auto cause = ordering.demotes(stacking.upper.id, stacking.lower_in_role());
        cause && ordering.precedes(stacking.lower_in_role(), stacking.upper.id)) {
        finding.failure = fmt::format("when {} stops, an order on that stop demotes {} under the running {}",
                                      structure[*cause].id, finding.resources[1], finding.resources[0]);
        finding.advice = fmt::format("write that order on the starts: promote {}, then start {}",
                                     finding.resources[1], structure[*cause].id);
        return;
    }
    tell_order_failure(model_, stacking, finding);
    finding.advice =
        fixes_.is_driven_apart(stacking) ? regrouping_advice(finding) : order_advice(model_, stacking);
    finding.fixes = fixes_.for_order(stacking, meant);
}

void Pacemaker::advise_colocation(const Stacking& stacking, Finding& finding) const {
    const auto& structure = model_.structure;
    const auto& placement = model_.sure.placement;
    const auto& upper = finding.resources[0];
    const auto& lower = finding.resources[1];
    if (!in_colocations_)
        in_colocations_.emplace(structure, structure.colocations);
    const auto meant = in_colocations_->of_both(stacking.upper.id, stacking.lower.id);
    for (const auto& [above, below] : meant)
        finding.labels.push_back({structure.cluster.colocations[above.constraint].span,
                                  colocation_shortfall(model_, stacking, above, below)});
    for (const auto id : {stacking.upper.id, stacking.lower.id}) {
        const auto group = structure.group_of(id);
        const auto loosened =
            group ? loosened_by(structure, *group, "collocated", "is not placed as one") : std::nullopt;
        if (loosened && loosened->text != finding.labels.back().text)
            finding.labels.push_back(*loosened);
    }
    if (const auto awaited = placement.withdrawn_by(stacking.lower_in_role());
        awaited && placement.follows({stacking.upper.id}, stacking.lower_in_role()))
        finding.failure =
            fmt::format("{0} waits node by node for {1}, and is not colocated with it. On a node without "
                        "{1}, {0} is withdrawn only after {2} has been placed there",
                        lower, structure[*awaited].id, upper);
    finding.fixes = fixes_.for_placement(stacking, meant);
    if (fixes_.is_driven_apart(stacking))
        finding.advice = regrouping_advice(finding);
    else
        finding.advice = fmt::format("keep {} with {}{}", upper, lower,
                                     finding.fixes.empty() ? ", and remove whatever keeps them apart"
                                                           : " by a mandatory colocation");
}

} // namespace ocfkit::lint
