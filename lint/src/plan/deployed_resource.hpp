#pragma once

#include "model/model.hpp"

#include <ocfkit/lint/deployment.hpp>

namespace ocfkit::lint {

/// All but its lowers.
DeployedResource deploy_resource(const Model& model, ResourceId id);

} // namespace ocfkit::lint
