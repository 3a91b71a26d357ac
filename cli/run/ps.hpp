#pragma once

#include "run/command.hpp"

namespace ocfkit::cli {

/// The live stacks, as a tree or as JSON. Throws a Refusal.
std::string list_stacks(const Command& command);

} // namespace ocfkit::cli
