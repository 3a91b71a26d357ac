#include "written.hpp"

#include "ordering.hpp"
#include "steps.hpp"

namespace ocfkit::lint {
namespace {

constexpr std::size_t most_partners = 8;

/// Each member of either side gets a partner.
template <class Add>
void pair_up(std::span<const ResourceId> left, std::span<const ResourceId> right, Add add) {
    for (std::size_t one = 0; one < left.size(); ++one)
        for (std::size_t other = 0; other < right.size() && (one < most_partners || other < most_partners);
             ++other)
            add(left[one], right[other]);
}

} // namespace

Written::Written(const Structure& structure) : structure_(structure) {
    for (std::size_t at = 0; at < structure.orders.size(); ++at) {
        const auto& order = structure.cluster.orders[at];
        for (const auto& step : all_steps(structure, order, structure.orders[at]))
            if (step.kind != config::OrderKind::serialize)
                pair_up(step.first, step.then, [&](ResourceId first, ResourceId then) {
                    orders.push_back({first, step.first_action, then, step.then_action,
                                      step.kind == config::OrderKind::mandatory && step.waits_for_all,
                                      &order});
                });
    }
    for (std::size_t at = 0; at < structure.colocations.size(); ++at)
        add_colocation(structure.cluster.colocations[at], structure.colocations[at]);
}

void Written::add_colocation(const config::Colocation& colocation, const Members& members) {
    for (std::size_t at = 0; at < members.size(); ++at) {
        const auto& set = colocation.sets[at];
        const auto& own = members[at];
        for (std::size_t later = 1; set.sequential && later < own.size(); ++later)
            for (std::size_t back = 1; back <= std::min(later, most_partners); ++back) {
                const auto [dependent, primary] = set.earlier_follow_later
                                                      ? std::pair(own[later - back], own[later])
                                                      : std::pair(own[later], own[later - back]);
                colocations.push_back({dependent, set.role, primary, set.role,
                                       set.score.value_or(colocation.score), &colocation});
            }
        if (at > 0)
            pair_up(members[at - 1], own, [&](ResourceId dependent, ResourceId primary) {
                colocations.push_back({dependent, colocation.sets[at - 1].role, primary, set.role,
                                       colocation.score, &colocation});
            });
    }
}

bool Written::starts_before(ResourceId first, ResourceId then) const {
    using config::Action;
    if (!starts_) {
        auto plan = plan_containment(structure_, Assumption::best, true);
        for (const auto& order : orders)
            if (order.is_on_starts())
                plan_step(plan, structure_, {&order.first, 1}, order.first_action == Action::promote,
                          {&order.then, 1}, order.then_action == Action::promote);
        starts_.emplace(plan);
    }
    return starts_->reaches(Event{first, false, true}.vertex(), Event{then}.vertex());
}

} // namespace ocfkit::lint
