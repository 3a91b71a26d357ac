#pragma once

// A profile's way to tell whether a copy is in sync, with one resource's parameters filled in.

#include <ocfkit/base/pattern.hpp>

#include <cstdint>

namespace ocfkit {

/// From best to worst, after the first.
enum class SyncVerdict : std::uint8_t {
    untested, ///< the profile has no test
    in_sync,
    unknown,
    ahead, ///< it has writes that another copy lacks
    behind,
};

struct SyncTest {
    struct Command {
        std::vector<std::string> words;
        bool may_fail = false;
    };

    /// It applies if each of `lines` matches some line of the output, and none of `no_lines` does.
    struct Rule {
        std::optional<SyncVerdict> verdict; ///< none for a warning
        std::string text;
        std::string remedy;
        std::vector<Pattern> lines;
        std::vector<Pattern> no_lines;
    };

    std::string name; ///< by which a fence-peer handler asks for the resource; empty if none can
    std::vector<Command> commands;
    std::vector<Rule> rules;
    bool is_one_sided = false; ///< the promoted copy's `in_sync` says only that it takes writes
    bool elects = false;       ///< the other copies get a score only when the promoted one is gone
};

} // namespace ocfkit
