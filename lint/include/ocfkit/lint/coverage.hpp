#pragma once

#include <ocfkit/lint/lint.hpp>

namespace ocfkit::lint {

/// What a run checked, and what it did not. A pass says nothing about a gap.
struct Coverage {
    struct Gap {
        std::string file;
        unsigned line = 0; ///< 0 for a whole file
        std::string reason;
        std::string resource;
        std::string agent;
    };

    std::size_t resources = 0;
    std::vector<Gap> without_profile; ///< resources of which it is unknown what they provide and need
    std::vector<Gap> not_followed;    ///< commands and values that only a run of the input would show
    std::vector<Gap> skipped;         ///< files that look like a cluster's configuration

    void add(const LintResult& result);
    void add_skipped(const InputError& why);

    [[nodiscard]] std::size_t checked() const { return resources - without_profile.size(); }
    [[nodiscard]] std::size_t gaps() const {
        return without_profile.size() + not_followed.size() + skipped.size();
    }
    /// Such as "9 of 12 resources checked; no profile for 3; 2 files skipped".
    [[nodiscard]] std::string text() const;
};

} // namespace ocfkit::lint
