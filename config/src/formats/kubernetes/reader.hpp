#pragma once

#include "draft.hpp"

namespace ocfkit::config::kubernetes {

/// Reads all manifests of one cluster, since they refer to each other.
void read(std::span<const Source* const> sources, Draft& draft);

} // namespace ocfkit::config::kubernetes
