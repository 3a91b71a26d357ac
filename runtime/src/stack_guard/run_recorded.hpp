#pragma once

// Calls the agent of a recorded instance again.

#include "perform.hpp"
#include "stack_guard/record.hpp"

#include <ocfkit/runtime/stacks.hpp>

namespace ocfkit::runtime {

/// Runs an action under a claim that holds the record's keys. Throws a Refusal if it is cancelled, or leaves
/// processes that keep the claim.
Result run_recorded(Context& context, Claim& claim, const InstanceRecord& record, const std::string& action,
                    const Controls& controls, const Observer& observer = {});

/// "exit code 1: the reason", or the runner's explanation.
std::string outcome_in_words(const Result& result);

} // namespace ocfkit::runtime
