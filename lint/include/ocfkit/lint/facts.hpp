#pragma once

#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/config/versions.hpp>

namespace ocfkit::profiles {
struct Instance;
}

namespace ocfkit::lint {

/// What no configuration shows.
struct Facts {
    std::vector<std::string> nodes;
    TextMap<std::string> paths;  ///< what each leads to; both normalised
    TextMap<std::string> hosts;  ///< the address of each name
    TextMap<std::string> values; ///< of the variables that a script takes from outside
    config::Versions versions;

    /// Replaces each path and host name by what it stands for.
    void resolve(profiles::Instance& instance) const;
};

/// Throws InputError.
Facts read_facts(const Source& source);

} // namespace ocfkit::lint
