#pragma once

#include <ocfkit/deployment/deployment.hpp>
#include <ocfkit/lint/lint.hpp>

namespace ocfkit::lint {

/// What ocf-ha is to run. Throws UnsafeConfiguration; and InputError for a configuration that is not in
/// ocf-ha's format.
ValidatedDeployment validated_deployment(const LintResult& result);

} // namespace ocfkit::lint
