#include "mentions.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::lint {

Mentions::Mentions(const Structure& structure, const std::vector<Members>& constraints)
    : structure_(structure), by_resource_(structure.size()) {
    for (std::size_t constraint = 0; constraint < constraints.size(); ++constraint)
        for (std::size_t set = 0; set < constraints[constraint].size(); ++set)
            for (std::size_t place = 0; place < constraints[constraint][set].size(); ++place)
                by_resource_[constraints[constraint][set][place]].push_back({constraint, set, place});
}

std::vector<ResourceId> Mentions::with_ancestors(ResourceId id) const {
    std::vector<ResourceId> line;
    for (std::optional at = id; at; at = structure_[*at].parent)
        line.push_back(*at);
    return line;
}

std::vector<std::pair<Mention, Mention>> Mentions::of_both(ResourceId upper, ResourceId lower) const {
    constexpr std::size_t most = 3;
    std::vector<std::pair<Mention, Mention>> found;
    for (const auto above : with_ancestors(upper))
        for (const auto below : with_ancestors(lower)) {
            // Walking the shorter list keeps a resource with thousands of constraints cheap.
            const bool swapped = by_resource_[below].size() < by_resource_[above].size();
            const auto& longer = by_resource_[swapped ? above : below];
            for (const auto& one : by_resource_[swapped ? below : above]) {
                const auto other = std::ranges::lower_bound(longer, Mention{one.constraint});
                if (above == below || found.size() == most)
                    break;
                if (other != longer.end() && other->constraint == one.constraint)
                    found.emplace_back(swapped ? *other : one, swapped ? one : *other);
            }
        }
    return found;
}

std::optional<ResourceId> common_group(const Structure& structure, const Stacking& stacking) {
    const auto group = structure.group_of(stacking.upper.id);
    return group == structure.group_of(stacking.lower.id) ? group : std::nullopt;
}

std::optional<Label> loosened_by(const Structure& structure, ResourceId group, std::string_view option,
                                 std::string_view effect) {
    if (structure.flag(group, option, true) == Truth::yes)
        return std::nullopt;
    const auto winner = structure.meta(group, option);
    const bool plain_is_off = winner.plain != nullptr && config::parse_boolean(winner.plain->value) == false;
    const auto* setting = plain_is_off ? winner.plain : winner.ruled;
    return Label{setting->span, fmt::format("with this, group {} {}", structure[group].id, effect),
                 setting->value_span};
}

} // namespace ocfkit::lint
