#include "fix_finder.hpp"

#include <algorithm>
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

/// In a larger group, single members are not moved.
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
    for (std::vector pending(moved.begin(), moved.end()); !pending.empty();) {
        auto [next, end] = (moves_upper ? uppers_ : lowers_).equal_range(pending.back());
        pending.pop_back();
        for (; next != end; ++next)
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

void FixFinder::index_stackings() {
    if (!lowers_.empty())
        return;
    for (const auto& stacking : model_.stackings) {
        lowers_.emplace(stacking.upper.id, stacking.lower.id);
        uppers_.emplace(stacking.lower.id, stacking.upper.id);
    }
    for (const auto& sets : structure_.orders)
        for (const auto& set : sets)
            ordered_.insert(set.begin(), set.end());
}

const Anchors& FixFinder::anchors() {
    return anchors_ ? *anchors_ : anchors_.emplace(model_);
}

/// Puts each member after those that it needs, and otherwise keeps their order. Nothing if they form a loop.
std::optional<Fix> FixFinder::sorting(ResourceId group) const {
    const auto& members = structure_[group].children;
    std::unordered_map<ResourceId, std::size_t> awaited;
    for (const auto id : members)
        for (auto [next, end] = uppers_.equal_range(id); next != end; ++next)
            ++awaited[next->second];
    std::set<ResourceId> ready;
    std::ranges::copy_if(members, std::inserter(ready, ready.end()),
                         [&](auto id) { return !awaited.contains(id); });
    std::vector<ResourceId> sorted;
    while (!ready.empty()) {
        sorted.push_back(ready.extract(ready.begin()).value());
        for (auto [next, end] = uppers_.equal_range(sorted.back()); next != end; ++next)
            if (--awaited[next->second] == 0 && structure_[next->second].parent == group)
                ready.insert(next->second);
    }
    if (sorted.size() != members.size())
        return std::nullopt;
    return Fix{
        fmt::format("sort group {}, so that each member follows those that it needs", structure_[group].id),
        {config::Move{{sorted.begin() + 1, sorted.end()}, sorted.front(), true}}};
}

/// Each move rewrites the whole list. So a large group is sorted at once, and only its first finding says
/// how.
std::vector<Fix> FixFinder::rearrangements(const Stacking& stacking, ResourceId group) {
    index_stackings();
    if (structure_[group].children.size() > most_moved) {
        const auto fix = sorted_groups_.insert(group).second ? sorting(group) : std::nullopt;
        return fix ? std::vector{*fix} : std::vector<Fix>();
    }
    std::vector moves{move(stacking, true), move(stacking, false)};
    std::ranges::stable_sort(
        moves, {}, [](const Fix& fix) { return std::get<config::Move>(fix.edits[0]).members.size(); });
    return moves;
}

std::optional<Anchors::Two> FixFinder::rivals(const Stacking& stacking) {
    const auto ours = anchors().of({stacking.upper.id});
    const auto theirs = anchors().of(stacking.lower_in_role());
    if (stacking.placed == Truth::yes || !ours || !theirs || ours->id == stacking.upper.id ||
        ours->id == theirs->id)
        return std::nullopt;
    return Anchors::Two(*ours, *theirs);
}

bool FixFinder::is_driven_apart(const Stacking& stacking) {
    const auto both = rivals(stacking);
    return both && anchors().repel(*both);
}

/// Moves the lower into the upper's group, if it can be seen that nothing in its own group depends on it.
std::vector<Fix> FixFinder::transfer(const Stacking& stacking) {
    index_stackings();
    const auto lower = stacking.lower.id;
    const auto from = structure_.group_of(lower);
    const auto to = structure_.group_of(stacking.upper.id);
    if (!from || !to || structure_.clone_of(*from) || structure_.clone_of(*to) || lowers_.contains(lower) ||
        ordered_.contains(lower) || ordered_.contains(*from) || structure_[*from].children.size() < 2)
        return {};
    const auto is_an_address = [&](ResourceId id) {
        const auto& provisions = model_.instances.variants(id).front().instance.provisions;
        return !provisions.empty() && provisions.front().declared->kind == "address";
    };
    const auto& members = structure_[*from].children;
    if (!std::all_of(std::ranges::upper_bound(members, lower), members.end(), is_an_address))
        return {};
    auto first = stacking.upper.id;
    for (auto [next, end] = uppers_.equal_range(lower); next != end; ++next) {
        if (structure_[next->second].parent != to)
            return {};
        first = std::min(first, next->second);
    }
    return {{fmt::format("move {} from group {} to group {}, before {}", structure_[lower].id,
                         structure_[*from].id, structure_[*to].id, structure_[first].id),
             {config::Move{{lower}, first, false}}}};
}

/// Ties one anchor to the other, so that the upper still has only one.
std::vector<Fix> FixFinder::joinings(const Stacking& stacking, Anchors::Two rivals) const {
    const auto whole = [&](InRole anchor) {
        const auto group = structure_.group_of(anchor.id);
        return group && structure_.leaves(*group).front() == anchor.id ? InRole{*group, anchor.promoted}
                                                                       : anchor;
    };
    std::vector fixes{addition(Tie::colocation, whole(rivals.first), stacking.lower_in_role()),
                      addition(Tie::colocation, whole(rivals.second), rivals.first)};
    // A promotion follows a plain resource only while that runs.
    if (rivals.first.promoted && !stacking.promoted)
        std::swap(fixes[0], fixes[1]);
    return fixes;
}

std::vector<Fix> FixFinder::for_order(const Stacking& stacking, Meant meant) {
    if (is_driven_apart(stacking))
        return transfer(stacking);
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
    for (auto& fix : rearrangements(stacking, *group)) {
        if (ordering) {
            fix.advice = ordering->advice + ", and " + fix.advice;
            fix.edits.push_back(ordering->edits[0]);
        }
        fixes.push_back(std::move(fix));
    }
    return fixes;
}

std::vector<Fix> FixFinder::for_placement(const Stacking& stacking, Meant meant) {
    if (is_driven_apart(stacking))
        return transfer(stacking);
    std::vector<Fix> fixes;
    const auto both = rivals(stacking);
    const auto binds_the_anchor = [&](Mention upper) {
        return !both ||
               structure_.leaves(structure_.colocations[upper.constraint][upper.set][upper.place]).front() ==
                   both->first.id;
    };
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
            colocation.sets[lower.set].role <= (stacking.promoted ? Role::unpromoted : Role::promoted) &&
            !colocation.lifetime && binds_the_anchor(upper))
            fixes.push_back({"change that colocation to",
                             {config::Correction{Tie::colocation, &colocation, stacking.promoted}}});
    }
    if (!is_kept_apart && both)
        std::ranges::move(joinings(stacking, *both), std::back_inserter(fixes));
    else if (!is_kept_apart && !(group && structure_.clone_of(*group)))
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
