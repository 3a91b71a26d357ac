#pragma once

#include "format.hpp"

namespace ocfkit::config::ansible {

/// Ansible's playbooks, tasks and variables.
extern const Format format;

} // namespace ocfkit::config::ansible
