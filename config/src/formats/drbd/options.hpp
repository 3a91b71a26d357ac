#pragma once

#include "draft.hpp"
#include "statements.hpp"

namespace ocfkit::config::drbd {

/// Sets the options of `resource` that a `resource` or `common` section gives, and notes those that drbdadm
/// would refuse. Throws InputError.
void read_options(const Statement& section, DrbdResource& resource, Draft& draft);

} // namespace ocfkit::config::drbd
