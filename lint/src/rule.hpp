#pragma once

#include "model/model.hpp"

#include <fmt/core.h>

namespace ocfkit::lint {

using Findings = std::vector<Finding>;

struct Rule {
    RulePage page;
    /// Adds its findings. Their `rule` is filled in afterwards.
    void (*check)(const Model& model, Findings& findings);
};

inline Severity error_if(bool certain) {
    return certain ? Severity::error : Severity::warning;
}

/// Reports the words of one kind that the reader passed over.
inline void report_slips(const Model& model, config::Slip::Kind kind, Findings& findings) {
    for (const auto& slip : model.structure.cluster.slips)
        if (slip.kind == kind)
            findings.push_back(
                {.severity = error_if(slip.is_certain),
                 .resources = slip.resources,
                 .message = slip.message,
                 .labels = {{slip.span}},
                 .failure = slip.failure.empty()
                                ? "Pacemaker refuses the configuration, or falls back on a default"
                                : slip.failure,
                 .advice = slip.advice});
}

/// Findings at one place are reported in this order.
std::span<const Rule* const> all_rules();

/// Of the findings that the policy makes.
extern const RulePage invalid_waiver_page, unused_waiver_page;

} // namespace ocfkit::lint
