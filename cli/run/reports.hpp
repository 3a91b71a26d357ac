#pragma once

// What ocf-run prints. words.cpp writes it for people, and json.cpp for programs.

#include "run/command.hpp"

#include <ocfkit/runtime/plan.hpp>
#include <ocfkit/runtime/stacks.hpp>

namespace ocfkit::cli {

inline constexpr std::string_view runner_name = "ocf-run";

/// What came of a command that runs several actions.
struct SequenceOutcome {
    struct Step {
        Request request;
        Result result;
        int exit_status = 0;
    };

    int exit_status = 0;
    std::string message; ///< why it did not reach its end
    std::vector<Step> steps;
};

int exit_status(const Result& result, int interrupt);

std::string result_in_words(const Request& request, const Result& result);
std::string plan_in_words(const Request& request, const runtime::Plan& plan, const Settings& settings);
std::string agent_in_words(const profiles::Agent& agent);

std::string result_as_json(const Request& request, const Result& result, int exit_status);
std::string plan_as_json(const Request& request, const runtime::Plan& plan, const Settings& settings);
std::string agent_as_json(const profiles::Agent& agent);
std::string agents_as_json(const std::vector<std::string>& names);
std::string stacks_as_json(const std::vector<runtime::LiveInstance>& instances);
std::string sequence_as_json(const Command& command, const SequenceOutcome& outcome);
std::string requests_as_json(const Command& command, const std::vector<Request>& requests);

/// A variable's value with secrets masked. Only parameters can hold any.
std::string shown_value(const runtime::Plan& plan, const std::string& variable);

} // namespace ocfkit::cli
