#pragma once

#include <optional>
#include <string>

namespace ocfkit {

/// The value of an environment variable. An empty one counts as unset, as in the shell's ${NAME:-default}.
std::optional<std::string> environment_variable(const char* name);

/// Sixteen random hex digits, for names that must not collide. Not for secrets: it does not wait for the
/// kernel to gather entropy at boot. Throws std::system_error.
std::string random_id();

/// It differs for each boot of the kernel. Empty if /proc does not say.
const std::string& boot_id();

} // namespace ocfkit
