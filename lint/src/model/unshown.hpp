#pragma once

#include "structure.hpp"

#include <ocfkit/lint/lint.hpp>

namespace ocfkit::lint {

/// Whether a finding says that something is missing from a part of the cluster that the input does not show.
bool rests_on_unshown(const Structure& structure, const Finding& finding);

} // namespace ocfkit::lint
