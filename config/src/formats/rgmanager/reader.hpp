#pragma once

#include "format.hpp"

namespace ocfkit::config::rgmanager {

/// rgmanager's cluster.conf.
extern const Format format;

} // namespace ocfkit::config::rgmanager
