#pragma once

#include "run/test_report.hpp"
#include "run/test_subject.hpp"

#include <ocfkit/schema/metadata.hpp>

namespace ocfkit::cli {

/// Judges what `meta-data` prints. Nothing if that is no basis for running the agent.
std::optional<schema::Metadata> check_metadata(Subject& subject, TestReport& report);

/// Takes the instance through its life, with `rounds` rounds of parallel starts. Throws Abandoned.
void check_behaviour(Subject& subject, const schema::Metadata& metadata, int rounds, TestReport& report);

/// Stops the instance if the checks may have left it running. False if it cannot be stopped.
bool leave_stopped(Subject& subject, TestReport& report);

} // namespace ocfkit::cli
