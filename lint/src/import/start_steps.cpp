#include "start_steps.hpp"

#include "semantics/pacemaker/steps.hpp"

namespace ocfkit::lint::importing {
namespace {

using config::Action;

std::string_view oddity_of(const Structure& structure, const config::Order& order, const Step& step) {
    if (order.lifetime)
        return "it holds only while a rule does";
    if (structure.names_inside_clone(order))
        return "it names a resource inside a clone";
    if (step.kind == config::OrderKind::serialize)
        return "ocf-ha does not serialize actions";
    if (!step.waits_for_all)
        return "it waits for only some of several";
    return (step.first_action <= Action::promote) != (step.then_action <= Action::promote)
               ? "it orders a start and a stop"
               : "";
}

StartStep turned(const config::Order& order, const Step& step, std::string_view oddity) {
    using enum StartStep::Kind;
    const bool on_starts = step.first_action <= Action::promote;
    const auto is_of_role = [](Action action) {
        return action == Action::promote || action == Action::demote;
    };
    StartStep found{
        binding, step.first, is_of_role(step.first_action), step.then, is_of_role(step.then_action),
        &order,  oddity};
    if (!oddity.empty())
        found.kind = other;
    else if (step.kind == config::OrderKind::optional || !on_starts)
        found.kind = optional;
    if (!order.symmetrical && found.kind != other && (found.kind == binding || !on_starts))
        found.kind = on_starts ? starts_only : stops_only;
    if (!on_starts) {
        std::swap(found.first, found.then);
        std::swap(found.first_promoted, found.then_promoted);
    }
    return found;
}

} // namespace

std::vector<StartStep> start_steps(const Structure& structure) {
    std::vector<StartStep> steps;
    for (std::size_t at = 0; at < structure.orders.size(); ++at) {
        const auto& order = structure.cluster.orders[at];
        for (const auto& step : all_steps(structure, order, structure.orders[at]))
            steps.push_back(turned(order, step, oddity_of(structure, order, step)));
    }
    return steps;
}

} // namespace ocfkit::lint::importing
