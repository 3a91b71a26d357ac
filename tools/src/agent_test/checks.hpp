#pragma once

#include "agent_test/report.hpp"
#include "agent_test/subject.hpp"

#include <ocfkit/schema/metadata.hpp>
#include <ocfkit/tools/agent_test.hpp>

namespace ocfkit::tools {

class Daemon;

/// Judges what `meta-data` prints. Nothing if that is no basis for running the agent.
std::optional<schema::Metadata> check_metadata(Subject& subject, TestReport& report);

/// Takes the instance through its life. Like the two that follow, which it calls, it throws Abandoned.
void check_behaviour(Subject& subject, const schema::Metadata& metadata, const TestOptions& options,
                     TestReport& report);

/// Takes a stopped instance through a short life with no more than Pacemaker gives an agent.
void check_environment(Subject& subject, const schema::Metadata& metadata, TestReport& report);

/// Starts a stopped instance and kills its processes, several times, and judges how the agent copes.
void check_crashes(Subject& subject, const Daemon& daemon, const std::vector<std::string>& cautions,
                   TestReport& report);

/// Stops the instance if the checks may have left it running, and ends the processes that the agent has left.
/// Says what may still run.
Fault leave_nothing(Subject& subject, Milliseconds settle, TestReport& report);

} // namespace ocfkit::tools
