#pragma once

#include "variables.hpp"

namespace ocfkit::config::ansible {

/// A table of the ha_cluster role's variables that describe the cluster, with their templates filled in.
Tree role_variables(Variables& variables, Draft& draft);

/// Builds what the role would make of them.
void read_role(const Tree& variables, Draft& draft);

} // namespace ocfkit::config::ansible
