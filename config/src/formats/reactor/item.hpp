#pragma once

#include "draft.hpp"

#include <ocfkit/config/tree.hpp>

namespace ocfkit::config::reactor {

/// One item of a start list: an OCF resource or a systemd unit. Throws InputError.
Resource read_item(const Tree& item, Draft& draft);

} // namespace ocfkit::config::reactor
