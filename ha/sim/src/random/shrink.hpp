#pragma once

#include <functional>
#include <string>

namespace ocfkit::ha::sim {

/// Leaves out configurations, services, tables and lines of a scenario for as long as it still fails.
std::string shrink(const std::string& scenario, const std::function<bool(const std::string&)>& still_fails);

} // namespace ocfkit::ha::sim
