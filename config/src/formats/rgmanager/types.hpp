#pragma once

// What the metadata of rgmanager's agents says about their place in a tree.

#include <string_view>

namespace ocfkit::config::rgmanager {

struct Type {
    std::string_view name;
    std::string_view required;         ///< attributes, beside the primary one
    bool is_shareable = true;          ///< several services may refer to one
    std::string_view first_children;   ///< the types that start before its other children, in this order
    std::string_view primary = "name"; ///< the attribute that a reference gives
};

/// One with no demands for a type that is not known.
Type type_named(std::string_view name);

} // namespace ocfkit::config::rgmanager
