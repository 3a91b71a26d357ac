#pragma once

#include <ocfkit/lint/lint.hpp>

namespace ocfkit::lint {

/// What a manager does about an affinity rule that conflicts with others, in words.
struct ConflictOutcome {
    std::string fate;     ///< follows "rule NAME"
    std::string opponent; ///< the label of each rule that it conflicts with
    std::string failure;
};

/// One finding for each affinity rule that cannot hold.
void report_conflicting_rules(const config::Cluster& cluster, const ConflictOutcome& outcome,
                              Findings& findings);

} // namespace ocfkit::lint
