#pragma once

// What ocf-run prints. Each report has a form for people, and one for programs.

#include <ocfkit/runtime/plan.hpp>
#include <ocfkit/runtime/stacks.hpp>
#include <ocfkit/tools/sequence.hpp>

namespace ocfkit::tools {

int exit_status(const Result& result, int interrupt);

std::string result_in_words(const Request& request, const Result& result);
std::string plan_in_words(const Request& request, const runtime::Plan& plan, const Settings& settings);

std::string result_as_json(const Request& request, const Result& result, int exit_status);
std::string plan_as_json(const Request& request, const runtime::Plan& plan, const Settings& settings);
std::string agent_as_json(const profiles::Agent& agent);
std::string agents_as_json(const std::vector<std::string>& names);
std::string stacks_as_json(const std::vector<runtime::LiveInstance>& instances);
std::string sequence_as_json(const SequenceRequest& asked, const SequenceOutcome& outcome, int interrupt);
std::string requests_as_json(const SequenceRequest& asked, const std::vector<Request>& requests);

/// A variable's value with secrets masked. Only parameters can hold any.
std::string shown_value(const runtime::Plan& plan, const std::string& variable);

} // namespace ocfkit::tools
