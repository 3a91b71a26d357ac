#include "stack_guard/run_recorded.hpp"

#include "agent/environment.hpp"
#include "agent/file_parameters.hpp"
#include "long_wait.hpp"
#include "process/capture.hpp"
#include "process/child.hpp"

#include <fmt/core.h>

namespace ocfkit::runtime {

Health health_of(const Result& monitor) {
    return monitor.status == Status::exited ? schema::health_of(monitor.code) : Health::unknown;
}

bool never_began(Status status, int code) {
    if (status == Status::exited)
        return schema::could_not_try(code);
    return status != Status::signalled && status != Status::timed_out && status != Status::cancelled;
}

Result run_recorded(Context& context, Claim& claim, const InstanceRecord& record, const std::string& action,
                    const Controls& controls, const Observer& observer) {
    expect_long_wait(); // there may be many of these
    const auto limit = record.timeouts.find(action);
    Result result{.timeout = limit != record.timeouts.end() ? limit->second : default_timeout};
    auto variables = record.variables;
    variables["OCF_RESKEY_CRM_meta_name"] = action;
    variables["OCF_RESKEY_CRM_meta_interval"] = "0";
    variables["OCF_RESKEY_CRM_meta_timeout"] = std::to_string(result.timeout.count());
    // These actions are probes, demotes and stops, which run even if a secret is missing.
    auto secrets = read_file_parameters(record.secret_files, variables).values;
    secrets.insert(secrets.end(), record.secrets.begin(), record.secrets.end());
    Capture capture(SecretFilter(std::move(secrets)), observer);
    append_timeout(claim.file(), result.timeout);
    ChildExit ending;
    try {
        ending = run_child(
            {.command = {record.program, action},
             .environment = full_environment(variables, {"OCF_TRACE_", "OCF_CHECK_LEVEL"}),
             .timeout = result.timeout,
             .claim = claim.file(),
             .keeper = &context.keeper,
             .cancel = controls.cancel,
             .kill = controls.kill,
             .on_output = [&](Stream stream, std::string_view piece) { capture.feed(stream, piece); }});
    } catch (const Refusal& refusal) {
        ending = {refusal.status, refusal.code, refusal.signal, refusal.what()};
    }
    if (ending.survivors)
        claim.leave_to_agent();
    if (ending.survivors || ending.status == Status::cancelled)
        throw Refusal(ending.status == Status::cancelled ? Status::cancelled : Status::busy,
                      fmt::format("the {} of {}: {}", action, record.title(), ending.message));
    capture.finish(result);
    result.status = ending.status;
    result.code = to_int(ending.code);
    result.message = std::move(ending.message);
    return result;
}

std::string outcome_in_words(const Result& result) {
    return (result.status == Status::exited ? fmt::format("exit code {}", result.code) : result.message) +
           (result.exit_reason.empty() ? "" : ": " + result.exit_reason);
}

} // namespace ocfkit::runtime
