#pragma once

#include "semantics/services/services.hpp"

#include <ocfkit/lint/deployment.hpp>

namespace ocfkit::lint {

/// All but its lowers.
DeployedResource deploy_resource(const Model& model, const Services& services, ResourceId id);

} // namespace ocfkit::lint
