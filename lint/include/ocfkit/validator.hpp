#pragma once

// Checks a cluster's configuration, as ocf-lint does. See docs/reference/library.md.

#include <string>
#include <vector>

namespace ocfkit {

struct Input {
    std::string name; ///< for diagnostics
    std::string text; ///< in any format that ocf-lint reads, and not compressed
};

struct Diagnostic {
    std::string rule;
    bool is_error = true; ///< or else a warning
    std::vector<std::string> resources;
    std::string file;
    unsigned line = 0;
    unsigned column = 0;
    std::string message;
    std::string why; ///< this and the next two may be empty
    std::string failure;
    std::string fix;
};

struct ValidatorSettings {
    std::vector<std::string> profile_folders; ///< site overlays; an earlier folder wins
    std::string facts;                        ///< the text of a facts file
};

/// Reads the inputs, in order, as one cluster, and returns what no waiver in them covers. It runs no agent:
/// their metadata comes from the catalogue. Throws std::runtime_error, with file, line and cause, for what
/// cannot be read. Safe to call from any thread.
std::vector<Diagnostic> validate(const std::vector<Input>& inputs, const ValidatorSettings& settings = {});

} // namespace ocfkit
