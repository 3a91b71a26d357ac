#pragma once

#include "draft.hpp"

namespace ocfkit::config::reactor {

/// Whether the text is TOML with a promoter in it.
bool has_promoter(std::string_view text);

void read(const Source& source, Draft& draft);

} // namespace ocfkit::config::reactor
