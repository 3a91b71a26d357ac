#pragma once

#include "model/model.hpp"

#include <ocfkit/lint/plan.hpp>

namespace ocfkit::lint {

/// Throws UnsafeConfiguration if an error is open.
void check_is_safe(const LintResult& result);

/// Throws InputError if it is no OCF primitive, or if its parameters on that node cannot be told.
PlannedResource plan_resource(const Model& model, ResourceId id, const std::string& node);

} // namespace ocfkit::lint
