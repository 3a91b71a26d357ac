#pragma once

// Runs the steps of a plan: up, down, or one action on each member.

#include "run/reports.hpp"

#include <ocfkit/lint/plan.hpp>

namespace ocfkit::cli {

/// The command line's options beat the configuration.
Request request_for(const Command& command, const lint::PlannedResource& resource, const std::string& action);

/// Whether an action takes the last step first.
bool runs_backwards(std::string_view action);

SequenceOutcome run_sequence(const Command& command, const lint::Plan& plan, runtime::Host& host);

} // namespace ocfkit::cli
