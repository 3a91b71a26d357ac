#pragma once

#include "scenario/scenario.hpp"
#include "world/agenda.hpp"

namespace ocfkit::ha::sim {

struct Playback {
    std::optional<Failure> failure;
    std::vector<TimelineEntry> timeline;
    Excuses excuses;
};

/// Runs the script, and lets the cluster settle. Then it ends all faults, and judges what comes of that too.
Playback play(const Scenario& scenario);

} // namespace ocfkit::ha::sim
