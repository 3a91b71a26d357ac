#include "rule.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace ocfkit::lint {
namespace {
namespace order_cycle {

using config::Action;

constexpr std::string_view page = R"(
Mandatory orders, with those that groups imply, form a loop. `crm_verify` accepts this. The scheduler
then makes a transition that cannot run, and nothing in the loop starts, or nothing in it stops.

In ocf-ha's format the links are `after`, `needs`, and what the profiles imply.

Wrong:

    <group id="db"> fs-db, mariadb </group>
    <rsc_order id="o" first="mariadb" then="fs-db"/>

Right: remove or turn round one link of the loop.
)";

constexpr std::size_t most_labels = 8;

/// The orders among starts, or those among stops, which mirror them.
struct Sequence {
    GraphPlan plan;
    std::vector<std::pair<std::size_t, Span>> origins; ///< the first edge of each constraint
};

Sequence sequence(const Model& model, bool of_stops) {
    const auto& structure = model.structure;
    Sequence result{plan_containment(structure, Assumption::worst, true)};
    for (std::size_t at = 0; at < structure.orders.size(); ++at) {
        const auto& order = structure.cluster.orders[at];
        if (config::evaluate(order.lifetime, {}) != Truth::yes)
            continue;
        result.origins.emplace_back(result.plan.edges.size(), order.span);
        for (const auto& step : mandatory_steps(structure, order, structure.orders[at])) {
            const bool on_stops = step.first_action >= Action::demote;
            if (on_stops != (step.then_action >= Action::demote) ||
                (on_stops != of_stops && !order.symmetrical) ||
                (!step.waits_for_all && step.first.size() > 1))
                continue;
            if (on_stops)
                plan_step(result.plan, structure, step.then, step.then_action == Action::demote, step.first,
                          step.first_action == Action::demote);
            else
                plan_step(result.plan, structure, step.first, step.first_action == Action::promote, step.then,
                          step.then_action == Action::promote);
        }
    }
    for (const auto& link : model.semantics().start_links()) {
        result.origins.emplace_back(result.plan.edges.size(), link.span);
        plan_step(result.plan, structure, {&link.first, 1}, link.promoted, {&link.then, 1}, false);
    }
    return result;
}

/// The leaves on a shortest loop through `start`, in order.
std::vector<std::string> shortest_loop(const Structure& structure, const Graph& graph, Vertex start) {
    std::unordered_map<Vertex, Vertex> came_from;
    std::vector<Vertex> queue{start};
    for (std::size_t at = 0; at < queue.size() && !came_from.contains(start); ++at)
        for (const auto next : graph.edges()[queue[at]])
            if (graph.component(next) == graph.component(start) && came_from.emplace(next, queue[at]).second)
                queue.push_back(next);
    std::vector<std::string> names;
    for (auto at = came_from.at(start);; at = came_from.at(at)) {
        if (const auto id = Event::at(at).id; id < structure.size() && structure.is_leaf(id) &&
                                              (names.empty() || names.back() != structure[id].id))
            names.push_back(structure[id].id);
        if (at == start)
            break;
    }
    std::ranges::reverse(names);
    return names;
}

void find_loops(const Model& model, bool of_stops, std::set<std::vector<std::string>>& reported,
                Findings& findings) {
    const auto& structure = model.structure;
    const auto [plan, origins] = sequence(model, of_stops);
    const Graph graph(plan);
    std::map<Graph::Component, std::vector<Label>> loops;
    for (std::size_t at = 0; at < origins.size(); ++at) {
        const auto end = at + 1 < origins.size() ? origins[at + 1].first : plan.edges.size();
        const auto span = origins[at].second;
        for (const auto& edge : std::span(plan.edges).first(end).subspan(origins[at].first))
            if (graph.component(edge.from) == graph.component(edge.to))
                if (auto& labels = loops[graph.component(edge.from)];
                    labels.size() < most_labels &&
                    (labels.empty() || labels.back().span.offset != span.offset))
                    labels.push_back({span, "a link of the loop"});
    }
    for (auto& [component, labels] : loops) {
        Finding finding{.labels = std::move(labels), .advice = "remove or turn round one link"};
        std::optional<Vertex> start;
        std::set<ResourceId> groups;
        for (const auto vertex : graph.members()[component]) {
            const auto id = Event::at(vertex).id;
            if (id >= structure.size() || !structure.is_leaf(id) ||
                (start && finding.resources.back() == structure[id].id))
                continue;
            start = start.value_or(vertex);
            finding.resources.push_back(structure[id].id);
            if (const auto group = structure.group_of(id);
                group && structure.flag(*group, "ordered", true) != Truth::no &&
                groups.insert(*group).second && groups.size() <= most_labels)
                finding.labels.push_back({structure[*group].span, "a group starts its members in turn"});
        }
        if (!start || !reported.insert(finding.resources).second)
            continue;
        auto loop = shortest_loop(structure, graph, *start);
        if (of_stops)
            std::reverse(loop.begin() + 1, loop.end());
        if (loop.size() > 20)
            loop.erase(loop.insert(loop.begin() + 10, "...") + 1, loop.end() - 9);
        finding.message = "mandatory orders form a loop: " + join(loop, ", then ") + ", then " + loop.front();
        finding.failure =
            fmt::format("each waits for another, so none of them {}", of_stops ? "stops" : "starts");
        findings.push_back(std::move(finding));
    }
}

void check(const Model& model, Findings& findings) {
    const auto& orders = model.structure.cluster.orders;
    std::set<std::vector<std::string>> reported;
    find_loops(model, false, reported, findings);
    if (!std::ranges::all_of(orders, &config::Order::symmetrical))
        find_loops(model, true, reported, findings);
}

} // namespace order_cycle
} // namespace

extern const Rule order_cycle_rule{{"order-cycle", "Mandatory orders form a loop", order_cycle::page},
                                   order_cycle::check};

} // namespace ocfkit::lint
