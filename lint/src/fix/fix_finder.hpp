#pragma once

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
    [[nodiscard]] std::vector<Fix> for_placement(const Stacking& stacking, Meant meant) const;

private:
    [[nodiscard]] Fix addition(config::Tie tie, InRole upper, InRole lower) const;
    [[nodiscard]] std::optional<Fix> activation(ResourceId group, std::string_view option) const;
    [[nodiscard]] Fix move(const Stacking& stacking, bool moves_upper) const;

    const Model& model_;
    const Structure& structure_;
    std::unordered_multimap<ResourceId, ResourceId> lowers_; ///< by upper; both filled at the first move
    std::unordered_multimap<ResourceId, ResourceId> uppers_;
};

} // namespace ocfkit::lint
