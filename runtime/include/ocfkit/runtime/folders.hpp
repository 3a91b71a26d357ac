#pragma once

#include <ocfkit/executor.hpp>

namespace ocfkit::runtime {

/// The path of a subfolder of the run folder that no other user can change, made if need be. The settings are
/// a Host's. Throws a Refusal.
std::string make_private_folder(const Settings& settings, const std::string& name);

} // namespace ocfkit::runtime
