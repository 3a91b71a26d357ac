#pragma once

// Agents and live stacks, laid out for people.

#include <ocfkit/runtime/stacks.hpp>

namespace ocfkit::tools {

/// One line, with control characters escaped and no spaces at its end.
std::string printable_line(std::string_view text);

/// Its parameters, actions and profile.
std::string agent_in_words(const profiles::Agent& agent);

/// A tree, in which each instance stands beneath those that it lives on.
std::string stacks_in_words(const std::vector<runtime::LiveInstance>& instances);

} // namespace ocfkit::tools
