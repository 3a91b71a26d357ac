// Orders and colocations become `needs`, `after` and affinity rules.
#include "semantics/pacemaker/steps.hpp"
#include "start_steps.hpp"
#include "translation.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace ocfkit::lint::importing {
namespace {

using config::Role;
using StepKind = StartStep::Kind;

/// Some resources of a constraint, in one role.
struct Side {
    std::span<const ResourceId> members;
    Role role = Role::any;
};

/// With two vertices for each service, of which the promoted one leads to the other.
GraphPlan plan_roles(const Outline& outline) {
    GraphPlan plan{outline.services.size() * 2};
    for (std::size_t at = 0; at < outline.services.size(); ++at)
        plan.edges.push_back({End{at, true}.vertex(), End{at, false}.vertex()});
    return plan;
}

/// A path means "starts after that, and stops before it".
Graph graph_of_needs(const Outline& outline) {
    auto plan = plan_roles(outline);
    for (std::size_t at = 0; at < outline.services.size(); ++at)
        for (const auto& link : outline.services[at].links)
            if (link.is_need)
                plan.edges.push_back({End{at}.vertex(), End{link.service, link.promoted}.vertex()});
    return Graph(plan);
}

class Ties {
public:
    explicit Ties(Translation& work) : work_(work), structure_(work.structure) {}

    void run() {
        for (std::size_t at = 0; at < structure_.colocations.size(); ++at)
            read_colocation(work_.cluster.colocations[at], structure_.colocations[at]);
        for (const auto& step : start_steps(structure_))
            read_step(step);
        const auto beside = graph_of_colocations();
        std::erase_if(orders_, [&](const Ordered& order) { return becomes_need(order, beside); });
        const auto needs = graph_of_needs(work_.outline);
        for (const auto& order : orders_)
            if (!needs.reaches(order.dependent.vertex(), order.primary.vertex()))
                carry_weak_order(order);
        for (const auto& tie : with_clones_)
            if (!needs.reaches(tie.dependent.vertex(), tie.primary.vertex()))
                carry_lone_colocation(tie);
        for (std::size_t at = 0; at < structure_.tickets.size(); ++at)
            for (const auto& members : structure_.tickets[at])
                lose({members}, work_.cluster.tickets[at].span, "a ticket: ocf-ha knows of one site", true);
    }

private:
    struct Ordered : Tie {
        StepKind kind = StepKind::binding;
    };

    [[nodiscard]] std::vector<End> ends(Side side, bool last) const {
        std::vector<End> found;
        for (const auto id : side.members)
            for (const auto at : work_.services_in(id, last)) {
                const auto& service = work_.outline.services[at];
                found.push_back(
                    {at, side.role == Role::promoted &&
                             (service.kind == ServiceKind::promotable || service.is_multi_primary)});
            }
        return found;
    }

    /// Notes it at the services of this side.
    void lose(Side side, Span span, const std::string& text, bool holds = false) {
        const auto found = ends(side, false);
        if (found.empty())
            work_.outline.top.lose(span, text);
        for (const auto end : found) {
            work_.service(end).lose(span, text);
            work_.service(end).is_held |= holds;
        }
    }

    /// Each pair of services. Notes the ties to what is left out.
    std::vector<Tie> pairs(Side dependents, Side primaries, const config::Constraint& constraint,
                           bool is_vital) {
        for (const auto id : primaries.members)
            if (const auto leaves = structure_.leaves(id);
                !leaves.empty() && work_.services_in(id, true).empty())
                lose(dependents, constraint.span,
                     fmt::format("a constraint on {}, which is no service", structure_[id].id),
                     is_vital && !structure_.is_fence_device(leaves[0]));
        for (const auto id : dependents.members)
            if (const auto leaves = structure_.leaves(id);
                !leaves.empty() && work_.services_in(id, true).empty())
                work_.outline.top.lose(constraint.span, fmt::format("a constraint on {}, which is no service",
                                                                    structure_[id].id));
        std::vector<Tie> ties;
        const auto lasts = ends(primaries, true);
        for (const auto dependent : ends(dependents, false)) {
            structure_.budget.spend(lasts.size() * (1 + (lasts.size() / 64)), constraint.span);
            for (const auto primary : lasts)
                ties.push_back({dependent, primary, constraint.id, constraint.span});
        }
        return ties;
    }

    [[nodiscard]] std::string_view oddity_of(const config::Colocation& colocation) const {
        const auto is_odd = [](const config::ResourceSet& set) {
            return set.role == Role::stopped || set.role == Role::unpromoted;
        };
        if (colocation.lifetime)
            return "it holds only while a rule does";
        if (structure_.names_inside_clone(colocation))
            return "it names a resource inside a clone";
        if (form_of(structure_, colocation) == Form::two_tags)
            return "it ties two tags or templates";
        if (Placement::singles_out_nodes(work_.model.instances, colocation.node_attribute) != Truth::yes)
            return "it goes by a node attribute, and not by the node";
        if (!std::ranges::all_of(colocation.sets, &config::ResourceSet::require_all))
            return "any one of a set will do for it";
        return std::ranges::any_of(colocation.sets, is_odd) ? "it is about stopped or unpromoted copies" : "";
    }

    void read_colocation(const config::Colocation& colocation, const Members& members) {
        for (std::size_t at = 0; at < members.size(); ++at) {
            const auto& set = colocation.sets[at];
            const std::span<const ResourceId> own = members[at];
            const auto score = set.score.value_or(colocation.score);
            for (std::size_t later = 1; set.sequential && later < own.size(); ++later) {
                const Side one{own.subspan(later, 1), set.role};
                const Side before{score < 0 ? own.first(later) : own.subspan(later - 1, 1), set.role};
                if (set.earlier_follow_later)
                    colocate(before, one, score, colocation);
                else
                    colocate(one, before, score, colocation);
            }
            if (at == 0 || own.empty() || members[at - 1].empty())
                continue;
            const auto& earlier = colocation.sets[at - 1];
            const std::span<const ResourceId> theirs = members[at - 1];
            colocate({earlier.sequential ? theirs.first(1) : theirs, earlier.role},
                     {set.sequential ? own.last(1) : own, set.role}, colocation.score, colocation);
        }
    }

    void colocate(Side dependents, Side primaries, int score, const config::Colocation& colocation) {
        if (score == 0)
            return;
        const bool is_mandatory = std::abs(score) >= config::infinity;
        if (const auto oddity = oddity_of(colocation); !oddity.empty())
            return lose(dependents, colocation.span, fmt::format("a colocation, since {}", oddity),
                        is_mandatory);
        for (const auto& tie : pairs(dependents, primaries, colocation, score >= config::infinity)) {
            auto& service = work_.service(tie.dependent);
            const auto& other = work_.service(tie.primary).name;
            const bool are_single = work_.is_single(tie.dependent) && work_.is_single(tie.primary);
            if (tie.dependent.service == tie.primary.service && score > 0)
                continue;
            if (!is_mandatory)
                service.lose(
                    tie.span,
                    fmt::format(
                        "a colocation with {} of the score {}: ocf-ha's rules always hold, or are left out",
                        other, score));
            else if (score < 0 && are_single && tie.dependent.service != tie.primary.service)
                keep_apart(tie);
            else if (score < 0)
                service.hold(
                    tie.span,
                    fmt::format("that it shuns {}: only two services that each have one node can be apart",
                                other));
            else if (!are_single && (work_.is_single(tie.primary) || tie.dependent.promoted))
                service.hold(tie.span,
                             fmt::format("that {} stays with {}",
                                         tie.dependent.promoted ? "its promotion" : "each of its copies",
                                         other));
            else
                (are_single ? work_.together : with_clones_).push_back(tie);
            if (score >= config::infinity && !tie.dependent.promoted)
                work_.preconditions.push_back(tie);
        }
    }

    void keep_apart(const Tie& tie) {
        if (apart_.insert(std::minmax(tie.dependent.service, tie.primary.service)).second)
            work_.add_rule(
                tie.id, tie.span,
                {.kind = AffinityRule::Kind::apart,
                 .services = {work_.service(tie.dependent).name, work_.service(tie.primary).name}});
    }

    void read_step(const StartStep& step) {
        const Side then{step.then, step.then_promoted ? Role::promoted : Role::any};
        const Side first{step.first, step.first_promoted ? Role::promoted : Role::any};
        if (step.kind == StepKind::other)
            return lose(then, step.order->span, fmt::format("an order, since {}", step.oddity));
        const bool is_vital = step.kind == StepKind::binding || step.kind == StepKind::starts_only;
        for (const auto& tie : pairs(then, first, *step.order, is_vital)) {
            if (tie.dependent.service == tie.primary.service) {
                check_inner_order(step, tie);
                continue;
            }
            if (step.then_promoted != tie.dependent.promoted || step.first_promoted != tie.primary.promoted)
                work_.service(tie.dependent)
                    .lose(tie.span, "an order on the promotion of what is not promoted: it is taken for one "
                                    "on its start");
            orders_.push_back({tie, step.kind});
            if (step.kind == StepKind::stops_only)
                ordered_stops_.insert(std::minmax(tie.dependent.service, tie.primary.service));
            if (is_vital && !tie.dependent.promoted)
                work_.preconditions.push_back(tie);
        }
    }

    /// It says nothing new if it agrees with the group, or promotes a clone after its start.
    void check_inner_order(const StartStep& step, const Tie& tie) {
        const auto is_its = [&](ResourceId id) {
            return std::ranges::count(work_.services_in(id, false), tie.primary.service) > 0;
        };
        const auto first = std::ranges::find_if(step.first, is_its);
        const auto then = std::ranges::find_if(step.then, is_its);
        if (first == step.first.end() || then == step.then.end())
            return;
        if (structure_.leaves(*first).back() >= structure_.leaves(*then).front() &&
            (!tie.dependent.promoted || tie.primary.promoted))
            work_.service(tie.dependent)
                .lose(tie.span, "an order within the service that runs against its own");
    }

    /// A path means "runs only where that does".
    [[nodiscard]] Graph graph_of_colocations() const {
        auto plan = plan_roles(work_.outline);
        for (const auto& tie : work_.together)
            plan.edges.insert(plan.edges.end(), {{tie.dependent.vertex(), tie.primary.vertex()},
                                                 {tie.primary.vertex(), tie.dependent.vertex()}});
        for (const auto& tie : with_clones_)
            plan.edges.push_back({tie.dependent.vertex(), tie.primary.vertex()});
        // Pacemaker orders such clones node by node.
        for (const auto& order : orders_)
            if (order.kind == StepKind::binding && !order.dependent.promoted && !order.primary.promoted &&
                !work_.is_single(order.dependent) && !work_.is_single(order.primary) &&
                structure_.flag(first_leaf(order.dependent), "interleave", false) == Truth::yes)
                plan.edges.push_back({order.dependent.vertex(), order.primary.vertex()});
        return Graph(plan);
    }

    [[nodiscard]] ResourceId first_leaf(End end) const { return work_.service(end).resources[0].origin; }

    [[nodiscard]] bool share_their_only_node(const Tie& tie) const {
        const auto& placement = work_.model.sure.placement;
        const auto& ours = placement.located(first_leaf(tie.dependent)).runs;
        return ours.size() == 1 && (ours | placement.located(first_leaf(tie.primary)).runs).size() == 1;
    }

    bool becomes_need(const Ordered& order, const Graph& beside) {
        const bool orders_stops =
            order.kind == StepKind::binding ||
            (order.kind == StepKind::starts_only &&
             ordered_stops_.contains(std::minmax(order.dependent.service, order.primary.service)));
        const bool can_need = !order.dependent.promoted &&
                              (work_.is_single(order.dependent) || !work_.is_single(order.primary));
        if (!orders_stops || !can_need ||
            (!beside.reaches(order.dependent.vertex(), order.primary.vertex()) &&
             !share_their_only_node(order)))
            return false;
        add_link(work_.service(order.dependent),
                 {.service = order.primary.service, .promoted = order.primary.promoted, .span = order.span});
        return true;
    }

    void carry_weak_order(const Ordered& order) {
        auto& service = work_.service(order.dependent);
        const auto& first = work_.service(order.primary).name;
        if (order.kind == StepKind::stops_only)
            return service.lose(order.span,
                                fmt::format("that it {} before {} {}: only 'needs' orders stops",
                                            order.dependent.promoted ? "is demoted" : "stops", first,
                                            order.primary.promoted ? "is demoted" : "stops"));
        if (order.dependent.promoted)
            return service.lose(order.span, fmt::format("that its promotion waits for {}", first));
        add_link(service, {.service = order.primary.service, .is_need = false, .span = order.span});
        if (order.kind == StepKind::optional)
            service.lose(order.span, fmt::format("an optional order, or one of stops: 'after' waits for {} "
                                                 "even if that cannot start, and orders no stops",
                                                 first));
        else if (order.kind == StepKind::binding)
            service.lose(
                order.span,
                fmt::format(
                    "that it stops and restarts with {}, on whatever node: 'after' orders only the starts",
                    first));
        else if (!work_.is_single(order.primary))
            service.lose(
                order.span,
                fmt::format("that it waits for all copies of {}: 'after' waits for one, or for the promotion",
                            first));
    }

    void carry_lone_colocation(const Tie& tie) {
        auto& service = work_.service(tie.dependent);
        add_link(service, {.service = tie.primary.service,
                           .promoted = tie.primary.promoted,
                           .is_added = true,
                           .span = tie.span});
        service.lose(
            tie.span,
            fmt::format("a colocation with the clone {} that has no order: 'needs' also starts it after that",
                        work_.service(tie.primary).name));
    }

    Translation& work_;
    const Structure& structure_;
    std::vector<Tie> with_clones_; ///< the primary has a copy on several nodes
    std::vector<Ordered> orders_;
    std::set<std::pair<std::size_t, std::size_t>> ordered_stops_;
    std::set<std::pair<std::size_t, std::size_t>> apart_;
};

} // namespace

void carry_ties(Translation& work) {
    Ties(work).run();
}

/// The links that no order asks for go first.
void break_loops(Translation& work) {
    auto& services = work.outline.services;
    for (const bool spares_orders : {true, false}) {
        GraphPlan plan{services.size()};
        for (Vertex at = 0; at < services.size(); ++at)
            for (const auto& link : services[at].links)
                plan.edges.push_back({at, static_cast<Vertex>(link.service)});
        const Graph graph(plan);
        for (Vertex at = 0; at < services.size(); ++at)
            std::erase_if(services[at].links, [&](const Link& link) {
                const bool goes = (link.is_added || !spares_orders) &&
                                  graph.component(at) == graph.component(static_cast<Vertex>(link.service));
                if (goes)
                    services[at].hold(link.span, fmt::format("its tie to {}, which would close a loop",
                                                             services[link.service].name));
                return goes;
            });
    }
}

void keep_dependents_stopped(Translation& work) {
    auto& services = work.outline.services;
    const auto needs = graph_of_needs(work.outline);
    std::vector<std::vector<const Tie*>> by_primary(services.size());
    for (const auto& tie : work.preconditions) {
        by_primary[tie.primary.service].push_back(&tie);
        if (work.service(tie.primary).state == Requested::ignored &&
            work.service(tie.dependent).state == Requested::started)
            work.service(tie.dependent)
                .lose(tie.span,
                      fmt::format("how it follows the unmanaged {}: ocf-ha does not watch what it ignores",
                                  work.service(tie.primary).name));
    }
    std::vector<bool> is_down(services.size());
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < services.size(); ++at)
        if (services[at].state == Requested::stopped)
            open.push_back(at);
    // Along `needs` first, which stop a service without a word.
    for (const bool may_stop : {false, true})
        for (std::size_t next = 0; next < open.size(); ++next)
            for (const auto* tie : by_primary[open[next]]) {
                auto& service = work.service(tie->dependent);
                const bool follows = needs.reaches(tie->dependent.vertex(), End{open[next]}.vertex());
                if (service.state != Requested::started || is_down[tie->dependent.service] ||
                    (!follows && !may_stop))
                    continue;
                is_down[tie->dependent.service] = true;
                open.push_back(tie->dependent.service);
                if (follows)
                    continue;
                service.state = Requested::stopped;
                service.lose(
                    tie->span,
                    fmt::format(
                        "that it runs only while {} does: it is written as stopped, so start it with that",
                        work.service(tie->primary).name));
            }
}

} // namespace ocfkit::lint::importing
