#pragma once

#include "model/model.hpp"

#include <fmt/core.h>

namespace ocfkit::lint {

struct Rule {
    RulePage page;
    /// Adds its findings. Their `rule` is filled in afterwards.
    void (*check)(const Model& model, Findings& findings);
};

/// Reports the words of one kind that the reader passed over.
inline void report_parse_issues(const Model& model, config::ParseIssue::Kind kind, Findings& findings) {
    for (const auto& issue : model.structure.cluster.parse_issues)
        if (issue.kind == kind)
            findings.push_back(
                {.severity = error_if(issue.is_certain),
                 .resources = issue.resources,
                 .message = issue.message,
                 .labels = {{issue.span}},
                 .failure = issue.failure.empty()
                                ? "Pacemaker refuses the configuration, or falls back on a default"
                                : issue.failure,
                 .advice = issue.advice});
}

using Rules = std::vector<const Rule*>;

// Each folder of rules lists its own.
Rules stack_rules();
Rules resource_rules();
Rules placement_rules();
Rules cluster_rules();
Rules storage_rules();
Rules reading_rules();

/// Findings at one place are reported in this order.
const Rules& all_rules();

/// Of the findings that the policy makes.
extern const RulePage invalid_waiver_page, unused_waiver_page;

} // namespace ocfkit::lint
