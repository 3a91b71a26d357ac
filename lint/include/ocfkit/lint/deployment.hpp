#pragma once

#include <ocfkit/deployment/deployment.hpp>
#include <ocfkit/lint/lint.hpp>

namespace ocfkit::lint {

/// What ocf-ha is to run. Throws UnsafeConfiguration; and InputError for a configuration that is not in
/// ocf-ha's format.
ValidatedDeployment validated_deployment(const LintResult& result);

/// For simulated services that need nothing, and whose resources lie on nothing and are each an instance of
/// their own, so that no stack can be wrong. It works out the affinities.
ValidatedDeployment validated_unstacked(Deployment deployment);

} // namespace ocfkit::lint
