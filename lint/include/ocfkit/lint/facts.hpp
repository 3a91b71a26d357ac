#pragma once

#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/config/versions.hpp>

namespace ocfkit::profiles {
struct Instance;
}

namespace ocfkit::lint {

/// That one resource needs another, where no parameter shows it.
struct DeclaredNeed {
    std::string upper;
    std::string lower;
    bool promoted = false;
    bool same_node = true;

    /// Nothing unless `lower` is "NAME[:promoted] [anywhere]".
    static std::optional<DeclaredNeed> parse(std::string_view upper, std::string_view lower);
};

/// What no configuration shows.
struct Facts {
    std::vector<std::string> nodes;
    TextMap<std::string> paths;  ///< what each leads to; both normalised
    TextMap<std::string> hosts;  ///< the address of each name
    TextMap<std::string> values; ///< of the variables that a script takes from outside
    config::Versions versions;
    std::vector<DeclaredNeed> needs;

    /// Replaces each path and host name by what it stands for.
    void resolve(profiles::Instance& instance) const;
};

/// Throws InputError.
Facts read_facts(const Source& source);

} // namespace ocfkit::lint
