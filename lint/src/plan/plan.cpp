#include <ocfkit/lint/plan.hpp>

#include "planned_resource.hpp"
#include "semantics/pacemaker/steps.hpp"

#include <ocfkit/base/suggest.hpp>
#include <ocfkit/config/service_file.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <set>
#include <utility>

namespace ocfkit::lint {
namespace {

using Reason = PlannedStep::Reason;

/// A service, SERVICE.RESOURCE, or a resource whose own name no other has.
ResourceId find_in_services(const Structure& structure, const config::ServiceFile& file,
                            const std::string& name) {
    if (const auto service = file.find_service(name))
        return file.services[*service].whole;
    std::vector<std::string> known;
    std::vector<std::string> namesakes;
    for (ResourceId id = 0; id < structure.size(); ++id) {
        const auto& full_name = file.memberships[id].full_name;
        if (full_name == name || structure[id].id == name)
            return id;
        known.insert(known.end(), {full_name, structure[id].id});
        if (full_name.ends_with("." + name))
            namesakes.push_back(full_name);
    }
    throw InputError(
        structure.cluster.sources.front()->name(), 0,
        namesakes.empty()
            ? fmt::format("there is no service or resource '{}' to run{}", name, did_you_mean(name, known))
            : fmt::format("several resources are called '{}': {}", name, enumerate(namesakes)));
}

ResourceId find_resource(const Structure& structure, const std::string& name) {
    if (const auto& file = structure.cluster.service_file)
        return find_in_services(structure, *file, name);
    std::optional<ResourceId> found;
    std::vector<std::string> known;
    for (ResourceId id = 0; id < structure.size(); ++id) {
        if (structure.leaves(id).empty())
            continue;
        known.push_back(structure[id].id);
        if (structure[id].id == name && std::exchange(found, id))
            throw InputError(structure[id].span, fmt::format("several resources are called '{}'", name));
    }
    if (!found)
        throw InputError(structure.cluster.sources.front()->name(), 0,
                         fmt::format("there is no resource '{}' to run{}", name, did_you_mean(name, known)));
    return *found;
}

/// Groups, mandatory orders and hard needs. A need counts even where the lack of its order is waived.
Adjacency order_of(const Model& model) {
    const auto& structure = model.structure;
    auto graph = plan_containment(structure, Assumption::best, true);
    for (std::size_t at = 0; at < structure.orders.size(); ++at) {
        const auto& order = structure.cluster.orders[at];
        if (config::evaluate(order.lifetime, {}) == Truth::no)
            continue;
        for (const auto& step : mandatory_steps(structure, order, structure.orders[at])) {
            using config::Action;
            if (step.first_action <= Action::promote && step.then_action <= Action::promote)
                plan_step(graph, structure, step.first, step.first_action == Action::promote, step.then,
                          step.then_action == Action::promote);
            else if (step.first_action >= Action::demote && step.then_action >= Action::demote &&
                     order.symmetrical)
                plan_step(graph, structure, step.then, step.then_action == Action::demote, step.first,
                          step.first_action == Action::demote);
        }
    }
    for (const auto& stacking : model.stackings)
        if (!stacking.soft && !stacking.guessed)
            plan_step(graph, structure, {&stacking.lower.id, 1}, stacking.promoted, {&stacking.upper.id, 1},
                      false);
    for (const auto& link : model.semantics().start_links())
        if (!link.on_any_node)
            plan_step(graph, structure, {&link.first, 1}, link.promoted, {&link.then, 1}, false);
    return {graph.vertices, graph.edges};
}

/// Marks all that the edges lead to from what is marked.
std::vector<bool> spread(const Adjacency& edges, std::vector<bool> marked) {
    std::vector<Vertex> open;
    for (Vertex vertex = 0; vertex < marked.size(); ++vertex)
        if (marked[vertex])
            open.push_back(vertex);
    for (std::size_t at = 0; at < open.size(); ++at)
        for (const auto next : edges[open[at]])
            if (!marked[next]) {
                marked[next] = true;
                open.push_back(next);
            }
    return marked;
}

/// The marked vertices, each after those that lead to it, and otherwise as they are written.
std::vector<Vertex> in_order(const Structure& structure, const Adjacency& forwards,
                             const std::vector<bool>& marked) {
    std::vector<std::size_t> unmet(marked.size());
    for (Vertex vertex = 0; vertex < marked.size(); ++vertex)
        if (marked[vertex])
            for (const auto next : forwards[vertex])
                ++unmet[next];
    std::set<Vertex> ready;
    for (Vertex vertex = 0; vertex < marked.size(); ++vertex)
        if (marked[vertex] && unmet[vertex] == 0)
            ready.insert(vertex);
    std::vector<Vertex> order;
    while (!ready.empty()) {
        order.push_back(ready.extract(ready.begin()).value());
        for (const auto next : forwards[order.back()])
            if (marked[next] && --unmet[next] == 0)
                ready.insert(next);
    }
    for (Vertex vertex = 0; vertex < structure.size() * 4; ++vertex)
        if (const auto& resource = structure[Event::at(vertex).id]; marked[vertex] && unmet[vertex] > 0)
            throw InputError(resource.span,
                             fmt::format("{} waits for a loop of orders and needs", resource.id));
    return order;
}

} // namespace

void check_is_safe(const LintResult& result) {
    const auto errors = std::ranges::count_if(result.findings,
                                              [](const Finding& finding) { return finding.is_open_error(); });
    if (errors > 0)
        throw UnsafeConfiguration(
            fmt::format("the configuration has {} error{}", errors, errors == 1 ? "" : "s"));
}

Plan::Plan(const LintResult& result, const PlanGoal& goal) {
    check_is_safe(result);
    const auto& model = *result.model;
    const auto& structure = model.structure;
    const auto forwards = order_of(model);
    const auto backwards = forwards.reversed();
    std::vector<bool> named(forwards.size());
    for (const auto id : structure.leaves(find_resource(structure, goal.resource)))
        named[Event{id, false, true}.vertex()] = true;
    const auto needed = spread(backwards, named);

    // What is a dependant is told from the steps alone: a group's beginning precedes all its members.
    const auto is_step = [&](Vertex vertex) {
        const auto event = Event::at(vertex);
        return event.id < structure.size() && event.done && structure.is_leaf(event.id) &&
               (!event.promote || model.semantics().is_promotable(event.id));
    };
    std::vector<bool> involved(forwards.size());
    for (Vertex vertex = 0; vertex < involved.size(); ++vertex)
        involved[vertex] = needed[vertex] && is_step(vertex);
    if (goal.with_needs)
        involved = spread(forwards, involved);
    for (Vertex vertex = 0; vertex < involved.size(); ++vertex)
        involved[vertex] = involved[vertex] || needed[vertex];

    std::map<ResourceId, std::shared_ptr<const PlannedResource>> resources;
    std::vector<std::vector<std::size_t>> last_steps(forwards.size()); ///< at or before each vertex
    for (const auto vertex : in_order(structure, forwards, involved)) {
        std::set<std::size_t> awaited;
        for (const auto earlier : backwards[vertex])
            awaited.insert(last_steps[earlier].begin(), last_steps[earlier].end());
        structure.budget.spend(awaited.size(), structure.cluster.span);
        last_steps[vertex].assign(awaited.begin(), awaited.end());
        if (!is_step(vertex) || (!goal.with_needs && !named[vertex]))
            continue;
        const auto event = Event::at(vertex);
        const auto reason = named[vertex]    ? Reason::named
                            : needed[vertex] ? Reason::needed
                                             : Reason::dependant;
        auto& resource = resources[event.id];
        try {
            if (!resource)
                resource = std::make_shared<const PlannedResource>(plan_resource(model, event.id, goal.node));
        } catch (const InputError&) {
            if (reason != Reason::dependant)
                throw;
            continue; // it cannot have been run from here
        }
        steps_.push_back({resource, event.promote, reason, std::move(last_steps[vertex])});
        last_steps[vertex] = {steps_.size() - 1};
    }
}

} // namespace ocfkit::lint
