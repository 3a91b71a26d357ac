#pragma once

// What a fence agent says of itself.

#include <ocfkit/schema/metadata.hpp>

namespace ocfkit::runtime {

struct FenceAgent {
    std::string path;
    schema::Metadata metadata; ///< empty for a plain script, which has none
    std::string fault;         ///< why it must not be used, in a sentence that names it
    bool is_unsafe = false;    ///< the fault is its nature, and not that it did not answer
};

/// The program that the name stands for.
std::string fence_agent_path(const std::string& name);

/// Whether the program's text shows that it has metadata. Any other may be a script that powers its node off
/// whatever it is asked.
bool has_fence_metadata(const std::string& path);

/// Runs the agent's action `metadata`.
FenceAgent ask_fence_agent(const std::string& path, Milliseconds timeout);

} // namespace ocfkit::runtime
