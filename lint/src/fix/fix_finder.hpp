#pragma once

#include "semantics/pacemaker/anchors.hpp"
#include "semantics/pacemaker/mentions.hpp"

namespace ocfkit::lint {

/// Proposes the ways to give a stacking its order or its placement, the smallest change first. Whether one
/// brings a new error shows only when it is tried.
class FixFinder {
public:
    using Meant = std::span<const std::pair<Mention, Mention>>;

    explicit FixFinder(const Model& model) : model_(model), structure_(model.structure) {}

    /// `meant` are the constraints that name both.
    std::vector<Fix> for_order(const Stacking& stacking, Meant meant);
    std::vector<Fix> for_placement(const Stacking& stacking, Meant meant);
    /// The anchors of the upper and of the lower, if a colocation of the two would make the upper follow
    /// both.
    std::optional<Anchors::Two> rivals(const Stacking& stacking);
    /// Whether the user drives those anchors apart, so that no constraint may join them.
    bool is_driven_apart(const Stacking& stacking);

private:
    [[nodiscard]] Fix addition(config::Tie tie, InRole upper, InRole lower) const;
    [[nodiscard]] std::optional<Fix> activation(ResourceId group, std::string_view option) const;
    [[nodiscard]] Fix move(const Stacking& stacking, bool moves_upper) const;
    std::vector<Fix> rearrangements(const Stacking& stacking, ResourceId group);
    [[nodiscard]] std::optional<Fix> sorting(ResourceId group) const;
    std::vector<Fix> transfer(const Stacking& stacking);
    [[nodiscard]] std::vector<Fix> joinings(const Stacking& stacking, Anchors::Two rivals) const;
    void index_stackings();
    const Anchors& anchors();

    const Model& model_;
    const Structure& structure_;
    // Filled when they are first needed:
    std::optional<Anchors> anchors_;
    std::unordered_multimap<ResourceId, ResourceId> lowers_; ///< by upper
    std::unordered_multimap<ResourceId, ResourceId> uppers_;
    std::unordered_set<ResourceId> ordered_; ///< what an order constraint names
    std::unordered_set<ResourceId> sorted_groups_;
};

} // namespace ocfkit::lint
