#pragma once

#include <ocfkit/runtime/plan.hpp>

namespace ocfkit::runtime {

/// The parameters whose values lie in files.
struct FileParameters {
    std::vector<std::string> values;
    std::string fault; ///< why some are left out
};

/// Reads the `files`, by parameter, into an agent's `variables`.
FileParameters read_file_parameters(const std::map<std::string, std::string>& files, Variables& variables);

/// Whether the agent is asked even if a secret is missing. A stop that fails costs the node, and every node
/// is probed, also one that never runs the instance. Most agents need no secret for either.
bool runs_without_secrets(const Request& request);

} // namespace ocfkit::runtime
