#pragma once

// Keeps the folder $OCF_ROOT/resource.d/guarded, through which Pacemaker runs agents under our locks.
// Each change checks all its agents before it touches a file. It throws InputError for a file that is in the
// way or cannot be written, and std::invalid_argument for names that make no sense.

#include <ocfkit/runtime/host.hpp>

namespace ocfkit::tools {

/// ocf:guarded:TYPE, and the agent that it runs.
struct GuardedAgent {
    std::string type;
    std::string agent;
};

std::vector<GuardedAgent> guarded_agents(const runtime::Host& host);

/// `runner` is the path of ocf-run. The wrappers read the host's site overlays. Throws a Refusal for an agent
/// that is not installed.
std::vector<GuardedAgent> guard_agents(const runtime::Host& host, const std::vector<std::string>& names,
                                       const std::string& runner);

/// By type, whether there was a wrapper to remove.
std::map<std::string, bool> unguard_agents(const runtime::Host& host, const std::vector<std::string>& names);

/// A step of the runner's path that other users may not enter. Pacemaker reads metadata as one of those.
std::optional<std::string> closed_to_others(const std::string& runner);

} // namespace ocfkit::tools
