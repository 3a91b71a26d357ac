#pragma once

// Which fence agents can report success while the node runs on. Each fault completes a sentence that begins
// with the agent's name.

#include <ocfkit/schema/metadata.hpp>

namespace ocfkit::profiles {

/// By its name alone, for the agents of the fence-agents project. Empty if nothing is known against it.
std::string_view known_fence_agent_fault(std::string_view name_or_path);

/// Empty if its metadata says nothing against it.
std::string_view fence_agent_fault(const schema::Metadata& metadata);

} // namespace ocfkit::profiles
