#include "model.hpp"

#include "evidence.hpp"

#include <algorithm>
#include <map>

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

} // namespace

Model::Model(const config::Cluster& cluster, const Context& context)
    : structure(cluster), instances(structure, context), providers(structure, instances),
      declared(structure, instances, context.facts), sure(structure, instances, Assumption::worst),
      managers(managers_of(*this)) {
    for (const auto id : structure.leaves())
        find_stackings(id);
    drop_unlikely_guesses();
    add_declared_stackings();
}

const Written& Model::written() const {
    if (!written_)
        written_ = std::make_unique<Written>(structure);
    return *written_;
}

const Evidence& Model::evidence() const {
    if (!evidence_)
        evidence_ = std::make_shared<const Evidence>(*this);
    return *evidence_;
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
    if (needs.order != profiles::NeededOrder::none)
        stacking.ordered = semantics().is_ordered(stacking);
    if (stacking.ordered != Truth::yes && needs.order == profiles::NeededOrder::optional &&
        written().starts_before(offer.id, demand.id))
        stacking.ordered = Truth::yes;
    if (needs.same_node)
        stacking.placed = semantics().is_colocated(stacking);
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
            // ocf-ha would derive an order from it.
            if (need.declared->order == profiles::NeededOrder::none && structure.cluster.service_file)
                continue;
            const Demand demand{id, &variant, &need};
            auto supplies = providers.supply(id, variant, need);
            if (supplies.empty())
                unprovided.push_back(demand);
            for (auto& supply : supplies) {
                if (supply.guessed)
                    semantics().widen_guess(demand, supply);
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

/// A usual place is only a guess. Storage there is not this server's if the server is a clone and the storage
/// is not, or if nothing ties the two and the storage has another server.
void Model::drop_unlikely_guesses() {
    const auto is_guess = [](const Stacking& stacking) { return stacking.upper.need->declared->beneath; };
    if (std::ranges::none_of(stackings, is_guess))
        return;
    std::vector<bool> is_taken(structure.size());
    for (const auto& stacking : stackings)
        if (stacking.ordered == Truth::yes && stacking.placed == Truth::yes &&
            stacking.upper.variant->instance.stage == profiles::Stage::server)
            is_taken[stacking.lower.id] = true;
    std::erase_if(stackings, [&](const Stacking& stacking) {
        return is_guess(stacking) && stacking.ordered != Truth::yes && stacking.placed != Truth::yes &&
               (is_taken[stacking.lower.id] ||
                (structure.clone_of(stacking.upper.id) && !structure.clone_of(stacking.lower.id)));
    });
}

void Model::add_declared_stackings() {
    if (declared.pairs.empty())
        return;
    std::map<std::pair<ResourceId, ResourceId>, std::size_t> places;
    for (std::size_t at = 0; at < stackings.size(); ++at)
        places.emplace(std::pair(stackings[at].upper.id, stackings[at].lower.id), at);
    for (const auto& [upper, lower, comment] : declared.pairs) {
        auto stacking = judge(upper, lower);
        stacking.declared = true;
        stacking.comment = comment;
        const auto [place, is_new] = places.emplace(std::pair(upper.id, lower.id), stackings.size());
        if (is_new)
            stackings.push_back(stacking);
        else if (outweighs(stacking, stackings[place->second]))
            stackings[place->second] = stacking;
    }
    std::ranges::stable_sort(stackings, {}, [](const Stacking& stacking) { return stacking.upper.id; });
}

} // namespace ocfkit::lint
