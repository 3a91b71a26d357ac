#pragma once

#include "process/child.hpp"

#include <span>

namespace ocfkit::runtime {

struct Redirection {
    int source; ///< above every target
    int target;
};

/// Starts the agent with a clean slate, and gives its pid. Throws a Refusal.
int spawn_agent(const Launch& launch, std::span<const Redirection> outputs);

} // namespace ocfkit::runtime
