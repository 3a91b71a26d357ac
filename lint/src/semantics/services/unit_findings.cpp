// What the files of systemd units need. The deployment never follows from those files, so the text has to say
// it.
#include "services.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::lint {

std::optional<Finding> Services::judge_unit_need(const Demand& demand, const Supply& supply,
                                                 const Graph& order) const {
    const auto stacking_on = [&](const Offer& offer) {
        const auto& provides = *offer.provision->declared;
        return Stacking{demand, offer, provides.when_promoted && structure_.is_promotable(offer.id),
                        demand.need->declared->soft || provides.soft};
    };
    const auto is_honoured = [&](const Offer& offer) {
        return keeps_inside(demand.id, stacking_on(offer).lower_in_role()) &&
               (!share_a_service(demand.id, offer.id) || order.reaches(offer.id, demand.id));
    };
    if (std::ranges::any_of(supply.offers, is_honoured))
        return std::nullopt;
    const auto stacking = stacking_on(supply.offers.front());
    const auto& upper = structure_[demand.id];
    const auto& lower = structure_[stacking.lower.id];
    Finding finding{.severity = error_if(!stacking.soft),
                    .resources = {upper.id, lower.id},
                    .message = fmt::format("{} needs {}, but does not start after it", upper.id, lower.id),
                    .labels = {{upper.span}, {lower.span, "this provides it"}},
                    .why =
                        fmt::format("the unit {} {}", demand.need->declared->verb, demand.need->value.text),
                    .failure = "the unit runs without it, or systemd starts it behind ocf-ha's back"};
    if (!keeps_inside(demand.id, stacking.lower_in_role())) {
        advise_need(stacking, finding);
    } else {
        const auto& full_name = file.memberships[stacking.lower.id].full_name;
        finding.advice = fmt::format("add \"{}\" to the 'after' of {}",
                                     full_name.substr(full_name.find('.') + 1), upper.id);
    }
    return finding;
}

void Services::report_unit_dependencies(Findings& findings) const {
    if (instances_.unit_files().empty())
        return;
    GraphPlan plan{structure_.size()};
    for (const auto& link : start_links())
        plan.edges.push_back({link.first, link.then});
    const Graph order(plan);
    for (const auto& [id, unit] : instances_.unit_files()) {
        if (!unit)
            continue;
        const auto& variant = instances_.variants(id).front();
        for (const auto& need : unit->needs)
            for (const auto& supply : model_.providers.supply(id, variant, need))
                if (auto finding = judge_unit_need({id, &variant, &need}, supply, order))
                    findings.push_back(std::move(*finding));
    }
}

} // namespace ocfkit::lint
