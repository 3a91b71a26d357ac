#include "fix_finder.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <set>

namespace ocfkit::lint {
namespace {

using config::Action;
using config::Role;
using config::Tie;

/// A correction to any larger constraint would bind resources that need no binding.
bool has_two_members(const Members& members) {
    std::size_t count = 0;
    for (const auto& set : members)
        count += set.size();
    return count == 2;
}

bool follows(Mention upper, Mention lower) {
    return upper.set == lower.set ? upper.place > lower.place : upper.set < lower.set;
}

/// A move that takes more than this many members along is no small change.
constexpr std::size_t most_moved = 100;

} // namespace

Fix FixFinder::addition(Tie tie, InRole upper, InRole lower) const {
    const auto name = [&](ResourceId id) { return structure_[structure_.clone_of(id).value_or(id)].id; };
    const auto group = structure_.group_of(upper.id);
    config::Addition added{tie,
                           "",
                           name(upper.id),
                           name(lower.id),
                           lower.promoted,
                           group && group == structure_.group_of(lower.id),
                           upper.promoted};
    const auto stem = fmt::format("{}-{}-{}", added.upper, tie == Tie::order ? "after" : "with", added.lower);
    added.id = stem;
    for (int number = 2; structure_.defines(added.id); ++number)
        added.id = fmt::format("{}-{}", stem, number);
    return {"add", {std::move(added)}};
}

/// Only where the group or its clone says so: a default speaks for other groups too.
std::optional<Fix> FixFinder::activation(ResourceId group, std::string_view option) const {
    const auto* setting = structure_.meta(group, option).plain;
    const auto holds_it = [&](const config::SettingSet& set) {
        return config::find_setting(set.settings, option) == setting;
    };
    if (setting == nullptr || config::parse_boolean(setting->value) != false ||
        std::ranges::any_of(structure_.cluster.resource_defaults, holds_it))
        return std::nullopt;
    return Fix{fmt::format("set {}=true for group {}", option, structure_[group].id),
               {config::Activation{setting}}};
}

/// The upper goes after the lower, with what rests on it; or the lower before the upper, with what it rests
/// on.
Fix FixFinder::move(const Stacking& stacking, bool moves_upper) const {
    const auto upper = stacking.upper.id;
    const auto lower = stacking.lower.id;
    std::set moved{moves_upper ? upper : lower};
    for (std::vector pending(moved.begin(), moved.end()); !pending.empty() && moved.size() <= most_moved;) {
        auto [next, end] = (moves_upper ? uppers_ : lowers_).equal_range(pending.back());
        pending.pop_back();
        for (; next != end && moved.size() <= most_moved; ++next)
            if (next->second > upper && next->second < lower && moved.insert(next->second).second)
                pending.push_back(next->second);
    }
    const config::Move move{{moved.begin(), moved.end()}, moves_upper ? lower : upper, moves_upper};
    std::vector<std::string> names(moved.size());
    std::ranges::transform(moved, names.begin(), [&](ResourceId id) { return structure_[id].id; });
    return {fmt::format("move {} {} {} in group {}", enumerate(names), moves_upper ? "after" : "before",
                        structure_[move.beside].id, structure_[structure_[upper].parent.value_or(upper)].id),
            {move}};
}

std::vector<Fix> FixFinder::for_order(const Stacking& stacking, Meant meant) {
    std::vector<Fix> fixes;
    const auto group = common_group(structure_, stacking);
    // The two may be ordered, and a third's restart get lost on its way to the upper.
    const auto& orders = model_.sure.ordering;
    if (const auto cause = orders.restarts_unpromoted(stacking.upper.id, stacking.lower_in_role()))
        fixes.push_back(addition(Tie::order, {stacking.lower.id, true}, {*cause}));
    if (const auto cause = orders.restarts_unheard(stacking.upper.id, stacking.lower_in_role()))
        fixes.push_back(addition(Tie::order, {stacking.upper.id}, {*cause}));
    const bool is_ordered_group = group && structure_.flag(*group, "ordered", true) == Truth::yes;
    const bool can_be_constrained = !is_ordered_group && !(group && structure_.clone_of(*group)) &&
                                    !model_.sure.ordering.precedes({stacking.upper.id}, stacking.lower.id);
    for (const auto& [upper, lower] : is_ordered_group ? Meant() : meant) {
        const auto& order = structure_.cluster.orders[upper.constraint];
        const auto& of_upper = order.sets[upper.set];
        // An order that names the upper's promotion on purpose has its own job.
        const bool is_about_promotion = of_upper.action == Action::promote && !of_upper.action_implied &&
                                        structure_.is_promotable(stacking.upper.id);
        const bool is_backwards = upper < lower;
        const auto lowers_action = order.sets[lower.set].action;
        const bool is_on_starts = lowers_action <= Action::promote && of_upper.action <= Action::promote;
        // Its mirror image is a weak order on the starts, which would hide one that is added after it.
        const bool is_on_stops = is_backwards && order.symmetrical && lowers_action >= Action::demote &&
                                 of_upper.action == Action::stop;
        if (has_two_members(structure_.orders[upper.constraint]) && !is_about_promotion && !order.lifetime &&
            (is_on_starts || is_on_stops) && (can_be_constrained || is_backwards))
            fixes.push_back({is_backwards ? "turn that order round" : "change that order to",
                             {config::Correction{Tie::order, &order, stacking.promoted, is_backwards}}});
    }
    if (can_be_constrained)
        fixes.push_back(addition(Tie::order, {stacking.upper.id}, stacking.lower_in_role()));
    const auto ordering = group && !is_ordered_group ? activation(*group, "ordered") : std::nullopt;
    if (!is_ordered_group && !ordering)
        return fixes;
    if (stacking.upper.id > stacking.lower.id) {
        if (ordering)
            fixes.push_back(*ordering);
        return fixes;
    }
    if (lowers_.empty())
        for (const auto& other : model_.stackings) {
            lowers_.emplace(other.upper.id, other.lower.id);
            uppers_.emplace(other.lower.id, other.upper.id);
        }
    std::array moves{move(stacking, true), move(stacking, false)};
    std::ranges::stable_sort(
        moves, {}, [](const Fix& fix) { return std::get<config::Move>(fix.edits[0]).members.size(); });
    for (auto& fix : moves) {
        if (ordering) {
            fix.advice = ordering->advice + ", and " + fix.advice;
            fix.edits.push_back(ordering->edits[0]);
        }
        fixes.push_back(std::move(fix));
    }
    return fixes;
}

std::vector<Fix> FixFinder::for_placement(const Stacking& stacking, Meant meant) const {
    std::vector<Fix> fixes;
    const auto group = common_group(structure_, stacking);
    if (const auto awaited = model_.sure.placement.withdrawn_by(stacking.lower_in_role());
        awaited && model_.sure.placement.follows({stacking.upper.id}, stacking.lower_in_role()))
        return {addition(Tie::colocation, {stacking.lower.id}, {*awaited})};
    bool is_kept_apart = false;
    for (const auto& [upper, lower] : meant) {
        const auto& colocation = structure_.cluster.colocations[upper.constraint];
        is_kept_apart = is_kept_apart || colocation.score <= -config::infinity;
        if (has_two_members(structure_.colocations[upper.constraint]) && follows(upper, lower) &&
            colocation.score >= 0 && colocation.sets[upper.set].role == Role::any &&
            colocation.sets[lower.set].role <= Role::promoted && !colocation.lifetime)
            fixes.push_back({"change that colocation to",
                             {config::Correction{Tie::colocation, &colocation, stacking.promoted}}});
    }
    if (!is_kept_apart && !(group && structure_.clone_of(*group)))
        fixes.push_back(addition(Tie::colocation, {stacking.upper.id}, stacking.lower_in_role()));
    // Pacemaker drops a link of a loop, so a colocation that runs the other way may have to give way.
    for (const auto& [upper, lower] : meant) {
        const auto& colocation = structure_.cluster.colocations[upper.constraint];
        if (has_two_members(structure_.colocations[upper.constraint]) && !follows(upper, lower) &&
            colocation.score >= 0 && colocation.sets[upper.set].role == Role::any && !colocation.lifetime)
            fixes.push_back({"turn that colocation round",
                             {config::Correction{Tie::colocation, &colocation, stacking.promoted, true}}});
    }
    for (const auto id : {stacking.upper.id, stacking.lower.id})
        if (const auto own = structure_.group_of(id); own && (id == stacking.upper.id || !group))
            if (auto fix = activation(*own, "collocated"))
                fixes.push_back(std::move(*fix));
    return fixes;
}

} // namespace ocfkit::lint
