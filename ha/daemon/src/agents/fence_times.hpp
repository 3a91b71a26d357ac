#pragma once

#include <ocfkit/deployment/ha_settings.hpp>
#include <ocfkit/schema/metadata.hpp>

namespace ocfkit::ha {

struct FenceTimes {
    Milliseconds timeout{0};
    Milliseconds msgwait{0}; ///< for sbd, how long a node has to act on a message
    std::string fault;       ///< why the agent cannot be trusted without them
};

/// From the agent's settings and defaults, and for sbd the headers of the devices.
FenceTimes fence_times(const FenceAgentSettings& agent, const schema::Metadata& metadata);

} // namespace ocfkit::ha
