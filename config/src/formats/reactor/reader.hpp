#pragma once

#include "draft.hpp"

namespace ocfkit::config::reactor {

/// Whether the text is drbd-reactor's main file, or one of its snippets.
bool is_reactor_file(std::string_view text);

/// The files that the main file's `snippets` stands for. Throws InputError.
std::vector<Inclusion> snippets(const Source& source);

void read(const Source& source, Draft& draft);

} // namespace ocfkit::config::reactor
