#pragma once

#include "words.hpp"

namespace ocfkit::config {

inline constexpr int deepest_nesting = 100;

/// Reads a rule's expression, as crm or pcs write it, and stops at the first word that cannot continue it.
Rule read_expression(Words& words);

} // namespace ocfkit::config
