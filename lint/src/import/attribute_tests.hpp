#pragma once

// Pacemaker's rules on node attributes, as ocf-ha's tests.

#include <ocfkit/config/cluster.hpp>

namespace ocfkit::lint::importing {

/// The parts of which any one is enough, however they are nested.
std::vector<const config::Rule*> alternatives_in(const config::Rule& rule);

/// Whether it asks only which node it is, so that its answer never changes.
bool asks_only_identity(const config::Rule& rule);

/// What a node must meet to be none of the `alternatives`. Nothing if no tests say just that.
std::optional<std::vector<std::string>> tests_against(std::span<const config::Rule* const> alternatives);

/// The one test that means the same, if there is one.
std::optional<std::string> test_for(const config::Rule& rule);

} // namespace ocfkit::lint::importing
