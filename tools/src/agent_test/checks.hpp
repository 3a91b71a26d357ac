#pragma once

#include <ocfkit/schema/metadata.hpp>
#include <ocfkit/tools/agent_test.hpp>

namespace ocfkit::tools {

/// Judges what `meta-data` prints. Nothing if that is no basis for running the agent.
std::optional<schema::Metadata> check_metadata(Subject& subject, TestReport& report);

/// Takes the instance through its life, with `rounds` rounds of parallel starts. Throws Abandoned.
void check_behaviour(Subject& subject, const schema::Metadata& metadata, int rounds, TestReport& report);

/// "7 (OCF_NOT_RUNNING), saying 'its reason'", or why it gave no code.
std::string ending_in_words(const Result& result);

} // namespace ocfkit::tools
