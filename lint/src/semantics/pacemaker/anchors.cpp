#include "anchors.hpp"

#include <algorithm>

namespace ocfkit::lint {

Anchors::Anchors(const Model& model) : model_(model), placement_(model.sure.placement) {
    for (const auto& leaning : placement_.leanings())
        if (const auto dependent = of(leaning.dependent), primary = of(leaning.primary); dependent && primary)
            (leaning.score > 0 ? drawn_ : driven_).insert(key_of({*dependent, *primary}));
    add_preferences();
}

void Anchors::add_preferences() {
    const auto& structure = model_.structure;
    const auto add = [&](ResourceId member, const config::Preference& preference) {
        if (const auto clone = structure.clone_of(member);
            clone && preference.score < 0 && preference.score > -config::infinity)
            reluctant_.insert(*clone);
        if (preference.score <= 0 || preference.node.empty())
            return;
        const auto leaves = structure.leaves(member);
        const auto anchor =
            leaves.empty() ? std::nullopt : of({leaves.front(), structure.is_promotable(member)});
        if (!anchor)
            return;
        if (auto& favourite = favourites_[anchor->id];
            favourite == nullptr || favourite->score < preference.score)
            favourite = &preference;
    };
    for (std::size_t at = 0; at < structure.locations.size(); ++at)
        for (const auto& preference : structure.cluster.locations[at].preferences)
            for (const auto& set : structure.locations[at])
                for (const auto member : set)
                    add(member, preference);
}

std::optional<InRole> Anchors::of(InRole leaf) const {
    const auto all = placement_.anchors(leaf);
    return all.size() == 1 ? std::optional(all.front()) : std::nullopt;
}

std::optional<Anchors::Two> Anchors::rivals(InRole leaf) const {
    const auto all = placement_.anchors(leaf);
    for (std::size_t at = 1; at < all.size(); ++at)
        if ((placement_.nodes(all.front()) | placement_.nodes(all[at])).size() > 1)
            return Two(all.front(), all[at]);
    return std::nullopt;
}

std::optional<bool> Anchors::prefer_one_node(Two anchors) const {
    const auto one = favourites_.find(anchors.first.id);
    const auto other = favourites_.find(anchors.second.id);
    if (one == favourites_.end() || other == favourites_.end())
        return std::nullopt;
    return same_ignoring_case(one->second->node, other->second->node);
}

bool Anchors::repel(Two anchors) const {
    return driven_.contains(key_of(anchors)) || (!attract(anchors) && prefer_one_node(anchors) == false);
}

bool Anchors::attract(Two anchors) const {
    return drawn_.contains(key_of(anchors)) || prefer_one_node(anchors) == true;
}

bool Anchors::may_miss_a_clone(InRole leaf) const {
    constexpr std::size_t most_primaries = 100;
    const auto anchor = of(leaf);
    if (!anchor || anchor->id == leaf.id)
        return false;
    return std::ranges::any_of(placement_.primaries_of(leaf, most_primaries), [&](InRole primary) {
        const auto clone = model_.structure.clone_of(primary.id);
        if (!clone || !placement_.anchors(primary).empty() || placement_.follows(*anchor, primary))
            return false;
        const auto& nodes = placement_.nodes(primary);
        const auto copies = static_cast<std::size_t>(model_.instances.copies(primary.id, primary.promoted));
        return reluctant_.contains(*clone) || copies < nodes.size() ||
               !(placement_.nodes(*anchor) - nodes).empty();
    });
}

bool Anchors::may_be_outvoted(InRole leaf) const {
    const auto anchor = of(leaf);
    if (anchor && model_.structure.clone_of(leaf.id) &&
        !(placement_.nodes(*anchor) - placement_.nodes({leaf.id})).empty())
        return true;
    const auto favourite = anchor ? favourites_.find(anchor->id) : favourites_.end();
    if (favourite == favourites_.end() || model_.structure.property("symmetric-cluster", true) == Truth::yes)
        return false;
    const auto node = model_.instances.node_named(favourite->second->node);
    return node && placement_.nodes(*anchor).contains(*node) && !placement_.nodes(leaf).contains(*node);
}

std::vector<ResourceId> Anchors::exposed() const {
    std::set<Key> parted;
    std::vector<std::pair<ResourceId, Key>> followers;
    for (const auto& [dependent, primary, score] : placement_.leanings()) {
        const auto ours = of(dependent);
        const auto theirs = of(primary);
        if (score > -config::infinity || !ours || !theirs ||
            (placement_.nodes(*ours) & placement_.nodes(*theirs)).empty())
            continue;
        if (ours->id == dependent.id)
            parted.insert(key_of({*ours, *theirs}));
        else
            followers.emplace_back(dependent.id, key_of({*ours, *theirs}));
    }
    std::vector<ResourceId> found;
    for (const auto& [id, key] : followers)
        if (!parted.contains(key))
            found.push_back(id);
    return found;
}

} // namespace ocfkit::lint
