#pragma once

// Commands that were copied from a terminal, with their prompts and their output.

#include "shell.hpp"

namespace ocfkit::config::script {

void read_transcript(const Text& text, Shell& shell, Tools& tools);

} // namespace ocfkit::config::script
