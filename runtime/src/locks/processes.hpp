#pragma once

// Tells whether an agent lives, for callers that are not its parent.

#include <ocfkit/base/duration.hpp>

#include <cstdint>

namespace ocfkit::runtime {

/// Time since boot: the clock of process start times. Safe between fork and exec.
Milliseconds uptime();
std::uint64_t own_pid_namespace();

struct AgentProcess {
    int pid = 0; ///< also its process group
    std::uint64_t pid_namespace = 0;
    Milliseconds seen{0}; ///< a process with this pid that started later is another one
};

enum class Liveness : std::uint8_t {
    gone,
    alive,
    out_of_sight ///< in a PID namespace that cannot be seen from here
};

/// With `whole_group`, any member of the agent's process group counts. Zombies never do.
Liveness liveness_of(const AgentProcess& agent, bool whole_group);

} // namespace ocfkit::runtime
