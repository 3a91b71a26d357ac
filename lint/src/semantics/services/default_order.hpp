#pragma once

#include "model/model.hpp"

namespace ocfkit::lint {

/// The links that start each service's servers after its base: its volumes, mounts and addresses. None of
/// them contradicts the `known` links, which lie between two resources of one service.
std::vector<StartLink> default_order(const Model& model, const std::vector<StartLink>& known);

} // namespace ocfkit::lint
