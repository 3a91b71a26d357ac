#pragma once

// Where a service could run, worked out apart from the engine's placement.

#include "judge/scene.hpp"

namespace ocfkit::ha::sim {

bool is_banned(const Scene& scene, const DeployedService& service, const Host& host);
/// The node has the attributes that it requires, and no ban.
bool admits(const Scene& scene, const DeployedService& service, const Host& host);

bool has_its_needs(const Scene& scene, const DeployedService& service, const Host& host);

/// The node of a partner in `error` is kept for it. But unless part of that partner is left there, a
/// service that already runs there breaks no rule. Nor does it beside a failed stop of nothing.
bool is_taken(const Scene& scene, const DeployedService& service, const Host& host);

/// A node that suits it and all that must run with it.
const Host* place_for(const Scene& scene, const DeployedService& service);

} // namespace ocfkit::ha::sim
