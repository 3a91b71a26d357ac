#pragma once

// What must hold at every moment. Each check throws Failure.

#include "world/truth.hpp"

namespace ocfkit::ha::sim {

/// Before an action begins: stacks stay whole, and nothing else acts on the resource.
void check_action(const Truth& truth, const Host& host, const RunAgent& action);

enum class Arrival : std::uint8_t { start, live_move };

/// Before a resource is started or promoted on a host, or arrives there by a live move.
void check_arrival(const Truth& truth, const Host& host, const Instance& newcomer, Arrival arrival);

} // namespace ocfkit::ha::sim
