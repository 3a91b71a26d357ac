#pragma once

#include <ocfkit/lint/policy.hpp>

namespace ocfkit::lint {

/// Applies the waivers in the comments of the cluster's sources. Returns findings about the faulty and the
/// unused.
std::vector<Finding> apply_inline_waivers(LintResult& result);

bool covers(const Waiver& waiver, const Finding& finding);
Finding unused_waiver(const Waiver& waiver);
/// "there is no rule 'x'", with a suggestion; or nothing if there is one.
std::optional<std::string> rule_fault(std::string_view name);

} // namespace ocfkit::lint
