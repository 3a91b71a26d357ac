#pragma once

#include <ocfkit/lint/lint.hpp>

namespace ocfkit::lint {

/// Findings for what keeps a workload on replicated storage from being failed over.
void report_stranded(const config::Workload& workload, std::vector<Finding>& findings);

} // namespace ocfkit::lint
