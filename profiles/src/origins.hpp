#pragma once

// Where a profile can come from.

#include <ocfkit/schema/xml.hpp>

namespace ocfkit::profiles {

inline constexpr std::string_view bundled_origin = "the bundled overlay";
inline constexpr std::string_view unit_origin = "the unit's name";

/// The profile in an overlay or in metadata: the root itself, or the child of <special>.
inline pugi::xml_node find_profile(pugi::xml_node root) {
    const std::string_view name = root.name();
    if (name == "stackable")
        return root;
    return (name == "special" ? root : root.child("special")).child("stackable");
}

} // namespace ocfkit::profiles
