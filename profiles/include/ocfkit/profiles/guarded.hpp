#pragma once

// The provider whose agents stand for others of the same type. See docs/reference/guarded.md.

#include <ocfkit/profiles/agent.hpp>

namespace ocfkit::profiles {

inline constexpr std::string_view guarded_provider = "guarded";

bool is_guarded(std::string_view agent);

/// The agent that ocf:guarded:TYPE is taken to wrap where no file says so: one of that type, from the
/// catalogue or from `others`. Nothing for any other name.
std::optional<std::string> likely_wrapped(std::string_view agent, std::vector<std::string> others);

/// The text of the overlay that gave the agent its profile. Empty if none did. Throws InputError.
std::string overlay_text(const Agent& agent);

/// Metadata with the overlay as its profile, in its one <special>. Throws InputError.
std::string with_profile(const std::string& metadata, const std::string& overlay);

} // namespace ocfkit::profiles
