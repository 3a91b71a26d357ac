#pragma once

#include <string>

namespace ocfkit::config {

/// A mandatory constraint that ties an upper resource to a lower one.
struct Mend {
    enum class Kind : std::uint8_t { order, colocation };

    Kind kind = Kind::order;
    std::string id;
    std::string upper;
    std::string lower;
    bool lower_promoted = false;
    bool old_role_names = false;
};

/// The constraint as CIB XML.
std::string to_cib(const Mend& mend);

} // namespace ocfkit::config
