#pragma once

#include "ha/store_options.hpp"

namespace ocfkit::cli {

/// OCF_HA_STATE_DIR for "state-dir".
std::string variable_for(std::string_view option);

/// The options for the store and the profiles that /etc/default/ocf-ha gives the packaged unit's daemon, as
/// variables or in OCF_HA_FLAGS. None if this user cannot read the file.
Given unit_options();

} // namespace ocfkit::cli
