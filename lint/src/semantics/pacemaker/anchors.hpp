#pragma once

#include "model/model.hpp"

#include <set>

namespace ocfkit::lint {

/// Pacemaker first places the resources that run once and follow nothing else that does: the anchors. It
/// gives each a node without asking whether a resource that follows two of them will find them together.
class Anchors {
public:
    explicit Anchors(const Model& model);

    using Two = std::pair<InRole, InRole>;

    /// The one anchor that decides a leaf's node, which may be the leaf itself.
    [[nodiscard]] std::optional<InRole> of(InRole leaf) const;
    /// Two anchors that the leaf must both be with, and that can be on different nodes.
    [[nodiscard]] std::optional<Two> rivals(InRole leaf) const;
    /// Whether a negative colocation, or a preference for different nodes, drives their followers apart.
    [[nodiscard]] bool repel(Two anchors) const;
    /// Whether a colocation, or a preference for the same node, draws them together.
    [[nodiscard]] bool attract(Two anchors) const;
    /// Whether the leaf follows a clone, and an anchor that may go where that clone has no copy.
    [[nodiscard]] bool may_miss_a_clone(InRole leaf) const;
    /// Whether its anchor may go to a node that is closed to the leaf. A ban on a plain resource holds the
    /// anchor back. One on a clone that is only paired with it by an order does not, and nor does opt-in
    /// placement.
    [[nodiscard]] bool may_be_outvoted(InRole leaf) const;
    /// The leaves that must avoid a resource, and follow an anchor that does not.
    [[nodiscard]] std::vector<ResourceId> exposed() const;

private:
    using Key = std::pair<ResourceId, ResourceId>;

    static Key key_of(Two anchors) { return std::minmax(anchors.first.id, anchors.second.id); }
    void add_preferences();
    /// Nothing unless both prefer a node.
    [[nodiscard]] std::optional<bool> prefer_one_node(Two anchors) const;

    const Model& model_;
    const Placement& placement_;
    std::set<Key> drawn_;
    std::set<Key> driven_;
    std::unordered_map<ResourceId, const config::Preference*> favourites_; ///< by anchor
    std::unordered_set<ResourceId> reluctant_; ///< clones that have a negative score on some node
};

} // namespace ocfkit::lint
