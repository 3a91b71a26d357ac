#pragma once

#include "syntax/words.hpp"

namespace ocfkit::config::script {

/// What `cut -d X -f N`, `tr X Y` or `awk '{print $N}'` makes of its input. Nothing for any other use of
/// them.
std::optional<std::string> filtered(std::span<const Word> words, std::string_view input);

} // namespace ocfkit::config::script
