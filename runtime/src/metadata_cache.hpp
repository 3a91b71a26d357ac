#pragma once

// What agents printed for `meta-data`, kept in the run folder: one call of it can take 200 ms.
// A cache that cannot be used safely is simply not used.

#include <ocfkit/runtime/host.hpp>

namespace ocfkit::runtime {

std::optional<std::string> cached_metadata(const Settings& settings, const InstalledAgent& agent);
void cache_metadata(const Settings& settings, const InstalledAgent& agent, std::string_view printed);

} // namespace ocfkit::runtime
