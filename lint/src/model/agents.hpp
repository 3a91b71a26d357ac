#pragma once

#include <ocfkit/lint/lint.hpp>

namespace ocfkit::lint {

/// What the rules know of an agent in this cluster. Null unless it is an OCF agent or a unit.
std::shared_ptr<const profiles::Agent> agent_in(const config::Cluster& cluster, const Context& context,
                                                const std::string& name);

} // namespace ocfkit::lint
