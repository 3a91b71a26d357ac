#pragma once

// What ocf-run prints. words.cpp writes it for people, and json.cpp for programs.

#include <ocfkit/runtime/plan.hpp>

namespace ocfkit::cli {

std::string result_in_words(const Request& request, const Result& result);
std::string plan_in_words(const Request& request, const runtime::Plan& plan, const Settings& settings);
std::string agent_in_words(const profiles::Agent& agent);

std::string result_as_json(const Request& request, const Result& result, int exit_status);
std::string plan_as_json(const Request& request, const runtime::Plan& plan, const Settings& settings);
std::string agent_as_json(const profiles::Agent& agent);
std::string agents_as_json(const std::vector<std::string>& names);

/// A variable's value with secrets masked. Only parameters can hold any.
std::string shown_value(const runtime::Plan& plan, const std::string& variable);

} // namespace ocfkit::cli
