#pragma once

#include <ocfkit/lint/lint.hpp>

namespace ocfkit::lint {

/// Checks sources as one cluster, with all waivers and severities applied.
using Checker = std::function<LintResult(std::span<const Source* const>)>;

struct FixResult {
    std::vector<std::shared_ptr<const Source>> sources; ///< those that need no change are the originals
    LintResult result;
    std::vector<std::string> done; ///< in words
    std::vector<std::string> left; ///< the stack errors that stay, and why
};

/// Fixes the open stack errors. Each change is kept only if the changed text, read anew, has both guarantees
/// for that pair of resources and no new error, and lets all run that could run before. Sources that
/// `may_edit` refuses are never changed.
FixResult apply_fixes(std::vector<std::shared_ptr<const Source>> sources, const Checker& checker,
                      const std::function<bool(std::size_t)>& may_edit);

/// A unified diff that holds no secret of `result`, the result for `before`. Context lines that could hold
/// one are left out.
std::string unified_diff(const Source& before, const Source& after, const LintResult& result);

} // namespace ocfkit::lint
