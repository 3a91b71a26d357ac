#pragma once

// A store that is no more than its view.

#include <ocfkit/ha/view.hpp>

namespace ocfkit::ha {

/// Whether the preconditions held. If anything was written, `view` then points to a new view.
bool commit_to(std::shared_ptr<const View>& view, const Transaction& transaction);

} // namespace ocfkit::ha
