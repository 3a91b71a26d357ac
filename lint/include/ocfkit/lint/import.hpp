#pragma once

// Turns another cluster manager's configuration into ocf-ha's.

#include <ocfkit/lint/lint.hpp>

namespace ocfkit::lint {

struct Import {
    std::string toml;
    std::vector<std::string> messages; ///< each as "FILE:LINE: ...", in the input's order
    bool is_whole = true;              ///< all was carried over, and the result passes the validator
};

/// Reads the files, the folders and "-" as one cluster. The context's facts apply only to them, since ocf-ha
/// has none. Throws InputError.
Import import_configuration(std::span<const std::string> inputs, const Context& context);

} // namespace ocfkit::lint
