#pragma once

// Checks that an agent keeps the OCF contract: its metadata, and then one instance through its whole life.

#include <ocfkit/base/duration.hpp>
#include <ocfkit/executor.hpp>

#include <csignal>

namespace ocfkit::tools {

struct TestOptions {
    bool metadata_only = false;
    bool strict = false;    ///< a warning is a failure
    bool junit = false;     ///< the form of the report that is printed
    std::string junit_file; ///< a further report
    int rounds = 5;         ///< of parallel starts without the lock
    /// A process that lasts this long is a daemon, and no helper.
    Milliseconds settle = std::chrono::seconds(5);
};

struct TestOutput {
    std::function<bool(std::string_view)> print;    ///< the report, piece by piece. False if that fails
    std::function<void(std::string_view)> complain; ///< one line: trouble, or the trace
};

/// Tests the request's agent, which may be a path, and gives the exit status of `ocf-run test`. The action is
/// not used. The first of the `interrupts`, which the caller has blocked, ends the checks. It forks and
/// returns only in the child, so the caller must have no other thread. Throws InputError.
int test_agent(Request request, Settings settings, const TestOptions& options, const sigset_t& interrupts,
               const TestOutput& output);

} // namespace ocfkit::tools
