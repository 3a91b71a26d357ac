#pragma once

#include "scenario/scenario.hpp"
#include "world/agenda.hpp"

namespace ocfkit::ha::sim {

struct Performance {
    std::optional<Failure> failure;
    std::vector<TimelineEntry> timeline;
};

/// Runs the script, and lets the cluster settle. Then it ends all faults, and judges what comes of that too.
Performance play(const Scenario& scenario);

} // namespace ocfkit::ha::sim
