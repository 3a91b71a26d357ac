#pragma once

#include <ocfkit/lint/lint.hpp>

namespace ocfkit::lint {

/// One finding for each affinity rule that would be dropped.
void report_dropped_rules(const config::Cluster& cluster, std::vector<Finding>& findings);

} // namespace ocfkit::lint
