#pragma once

#include <ocfkit/config/tree.hpp>

namespace ocfkit::config {

/// For a text that `parse_toml` made: where each of its bytes is written, past quotes and escapes.
std::vector<Span> places_in_toml_text(const Tree& text);

} // namespace ocfkit::config
