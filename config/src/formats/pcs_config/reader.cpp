#include "reader.hpp"

#include "sections.hpp"

#include <fmt/core.h>

namespace ocfkit::config::pcs_config {
namespace {

/// Several listings of one cluster show more than each.
void note_unshown(const Source& first, Unshown unshown, Draft& draft) {
    for (const auto* source : draft.cluster.sources)
        if (source != &first && is_listing(source->text())) {
            const auto other = split_entries(*source).unshown;
            unshown = {unshown.resources && other.resources, unshown.fence_devices && other.fence_devices,
                       unshown.constraints && other.constraints, unshown.properties && other.properties};
        }
    draft.cluster.unshown = unshown;
    std::vector<std::string> parts;
    for (const auto& [is_unshown, part] :
         {std::pair(unshown.resources, "other resources"), std::pair(unshown.constraints, "the constraints"),
          std::pair(unshown.fence_devices, "the fence devices"),
          std::pair(unshown.properties, "the properties")})
        if (is_unshown)
            parts.emplace_back(part);
    if (!parts.empty())
        draft.note({ParseIssue::Kind::unfollowed,
                    fmt::format("this listing leaves out {}, so what depends on them went unchecked",
                                enumerate(parts)),
                    {},
                    {&first, 0, 0},
                    "",
                    "lint all that 'pcs config' prints",
                    false});
}

void read(const Source& source, Draft& draft) {
    const auto listing = split_entries(source);
    Reader(listing.entries, draft).run();
    for (const auto* other : draft.cluster.sources)
        if (other == &source)
            return note_unshown(source, listing.unshown, draft);
        else if (is_listing(other->text()))
            return;
}

} // namespace

const Format format{
    "pcs config text", Grouping::alone, [](const Source& source) { return is_listing(source.text()); },
    [](const Source& source) {
        return has_extension(source, "txt out cfg conf config pcs") || has_no_extension(source);
    },
    read};

} // namespace ocfkit::config::pcs_config
