#pragma once

#include <ocfkit/deployment/deployment.hpp>

namespace ocfkit::ha {

struct FenceFault {
    std::string node;
    std::string text;
    bool is_unsafe = false;           ///< on any host; or else it cannot be run on this one
    std::optional<std::size_t> place; ///< among the node's agents; none if the deployment has left it out
};

/// What this host can tell before a node has to be fenced. It asks those agents that surely have metadata.
std::vector<FenceFault> fence_faults(const Deployment& deployment);

/// In a report, a fault under the node's name means that no agent can fence it. This key is for a fault that
/// leaves it another.
inline std::string key_for_one_fence_agent(const std::string& node) {
    return node + "/one";
}

} // namespace ocfkit::ha
