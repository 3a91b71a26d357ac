#include "model.hpp"

#include "semantics/services/services.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {

/// Of two needs between the same pair, the one that says more.
bool outweighs(const Stacking& left, const Stacking& right) {
    const auto weight = [](const Stacking& stacking) {
        const bool faulty = stacking.ordered != Truth::yes || stacking.placed != Truth::yes;
        const bool certain = !stacking.upper.variant->doubt && !stacking.lower.variant->doubt;
        return std::tuple(faulty, !stacking.soft, certain, stacking.placed != Truth::yes, !stacking.guessed);
    };
    return weight(left) > weight(right);
}

/// Whether every set of parameters that rules can give a resource has the same relation.
template <class Relation>
bool in_every_variant(const std::vector<Variant>& variants, std::vector<Relation> profiles::Instance::* list,
                      const Relation& relation) {
    return std::ranges::all_of(variants, [&](const Variant& variant) {
        return std::ranges::any_of(variant.instance.*list, [&](const Relation& other) {
            return other.declared == relation.declared && other.value.text == relation.value.text;
        });
    });
}

} // namespace

Model::Model(const config::Cluster& cluster, const Context& context)
    : structure(cluster), instances(structure, context), providers(structure, instances),
      sure(structure, instances, Assumption::worst) {
    if (cluster.service_file)
        services = std::make_shared<const Services>(*cluster.service_file, structure, instances);
    for (const auto id : structure.leaves())
        find_stackings(id);
}

const Guarantees& Model::hoped() const {
    if (!hoped_)
        hoped_ = std::make_unique<Guarantees>(structure, instances, Assumption::best);
    return *hoped_;
}

Stacking Model::judge(const Demand& demand, const Offer& offer) const {
    const auto& needs = *demand.need->declared;
    const auto& provides = *offer.provision->declared;
    Stacking stacking{demand, offer, provides.when_promoted && structure.is_promotable(offer.id),
                      needs.soft || provides.soft};
    const auto truth_of = [&](auto is_kept) {
        if (is_kept(sure))
            return Truth::yes;
        const bool doubted =
            (demand.variant->doubt &&
             !in_every_variant(instances.variants(demand.id), &profiles::Instance::needs, *demand.need)) ||
            (offer.variant->doubt && !in_every_variant(instances.variants(offer.id),
                                                       &profiles::Instance::provisions, *offer.provision));
        return doubted || is_kept(hoped()) ? Truth::unknown : Truth::no;
    };
    const auto lower = stacking.lower_in_role();
    if (services) {
        stacking.ordered = services->keeps_inside(demand.id, lower) ? Truth::yes : Truth::no;
        stacking.placed = !needs.same_node || services->keeps_with(demand.id, lower) ? Truth::yes : Truth::no;
        return stacking;
    }
    stacking.ordered = truth_of([&](const Guarantees& given) {
        return needs.same_node ? given.ordering.keeps_inside(demand.id, lower)
                               : given.ordering.precedes(lower, demand.id);
    });
    if (needs.same_node)
        stacking.placed = truth_of([&](const Guarantees& given) {
            return given.placement.keeps_with({demand.id}, lower) ||
                   given.ordering.awaits_a_link(demand.id, lower);
        });
    return stacking;
}

/// The provider that the configuration most seems to mean.
Stacking Model::best_of(const Demand& demand, const Supply& supply) const {
    const auto merit = [&](const Stacking& stacking) {
        const bool can_meet =
            !(sure.placement.nodes({demand.id}) & sure.placement.nodes({stacking.lower.id})).empty();
        return std::tuple(std::min(stacking.ordered, stacking.placed), can_meet,
                          std::max(stacking.ordered, stacking.placed));
    };
    auto best = judge(demand, supply.offers.front());
    bool several = false;
    for (const auto& offer : std::span(supply.offers).subspan(1)) {
        several = several || offer.id != supply.offers.front().id;
        if (const auto other = judge(demand, offer); merit(other) > merit(best))
            best = other;
    }
    best.guessed = supply.guessed;
    best.one_of_several = supply.guessed && several;
    return best;
}

void Model::find_stackings(ResourceId id) {
    const auto start = static_cast<std::ptrdiff_t>(stackings.size());
    for (const auto& variant : instances.variants(id)) {
        const auto& allowed = sure.placement.located(id).runs;
        if (!allowed.empty() && (variant.nodes & allowed).empty())
            continue;
        for (const auto& need : variant.instance.needs) {
            const Demand demand{id, &variant, &need};
            auto supplies = providers.supply(id, variant, need);
            if (supplies.empty())
                unprovided.push_back(demand);
            for (auto& supply : supplies) {
                if (services && supply.guessed)
                    services->widen_guess(demand, supply);
                const auto stacking = best_of(demand, supply);
                if (need.declared->is_private && stacking.lower.provision->declared->shared)
                    on_shared_storage.push_back(stacking);
                const auto same_pair =
                    std::find_if(stackings.begin() + start, stackings.end(),
                                 [&](const Stacking& other) { return other.lower.id == stacking.lower.id; });
                if (same_pair == stackings.end())
                    stackings.push_back(stacking);
                else if (outweighs(stacking, *same_pair))
                    *same_pair = stacking;
            }
        }
    }
}

} // namespace ocfkit::lint
