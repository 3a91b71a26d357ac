#pragma once

// What a configuration says of two resources, where that is not enough.

#include "model/model.hpp"

namespace ocfkit::lint {

/// Where a constraint names a resource, itself or through its group, clone, template or tag.
struct Mention {
    std::size_t constraint = 0;
    std::size_t set = 0;
    std::size_t place = 0;

    auto operator<=>(const Mention&) const = default;
};

/// Finds the constraints that were probably meant to tie two resources.
class Mentions {
public:
    Mentions(const Structure& structure, const std::vector<Members>& constraints);

    /// The first few constraints that name both, as the upper's mention and the lower's.
    [[nodiscard]] std::vector<std::pair<Mention, Mention>> of_both(ResourceId upper, ResourceId lower) const;

private:
    [[nodiscard]] std::vector<ResourceId> with_ancestors(ResourceId id) const;

    const Structure& structure_;
    std::vector<std::vector<Mention>> by_resource_;
};

/// The group that holds both, if one does.
std::optional<ResourceId> common_group(const Structure& structure, const Stacking& stacking);

/// Shows the meta-attribute that turns off a group's `ordered` or `collocated`, if one may.
std::optional<Label> loosened_by(const Structure& structure, ResourceId group, std::string_view option,
                                 std::string_view effect);

} // namespace ocfkit::lint
