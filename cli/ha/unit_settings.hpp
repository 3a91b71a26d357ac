#pragma once

#include "ha/store_options.hpp"

#include <ocfkit/ha/members.hpp>

namespace ocfkit::cli {

/// OCF_HA_STATE_DIR for "state-dir".
std::string variable_for(std::string_view option);

/// The options for the store and the profiles that /etc/default/ocf-ha gives the packaged unit's daemon, as
/// variables or in OCF_HA_FLAGS. None if this user cannot read the file.
Given unit_options();

/// What that file alone says, without the settings that `init` and `join` add to it.
ha::members::OwnDaemon own_daemon();

} // namespace ocfkit::cli
