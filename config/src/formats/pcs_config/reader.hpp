#pragma once

#include "format.hpp"

namespace ocfkit::config::pcs_config {

/// The text that 'pcs config' and its parts print.
extern const Format format;

} // namespace ocfkit::config::pcs_config
