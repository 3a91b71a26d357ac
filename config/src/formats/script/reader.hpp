#pragma once

#include "draft.hpp"

namespace ocfkit::config::script {

/// Whether pcs or crm stands anywhere as a word.
bool mentions_tool(std::string_view text);

/// Applies the pcs and crm commands of a shell script, and notes each construct that hides one.
void read(const Source& source, Draft& draft);

} // namespace ocfkit::config::script
