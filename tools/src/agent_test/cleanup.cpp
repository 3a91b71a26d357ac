#include "agent_test/checks.hpp"
#include "agent_test/expectations.hpp"
#include "agent_test/offspring.hpp"

#include <fmt/core.h>

namespace ocfkit::tools {
namespace {

struct LastStop {
    Fault fault;
    bool was_barred = false; ///< by a lock or the stack guard, which a kill must not get around
};

LastStop stop_for_good(Subject& subject) {
    const auto probe = subject.request("monitor");
    LastStop last;
    constexpr int most_stops = 4; // each parallel start may have made a copy that takes a stop of its own
    for (int stops = 0; stops < most_stops; ++stops) {
        const auto stopped = subject.run_to_end(subject.request("stop"));
        last.was_barred = stopped.status == Status::busy || stopped.status == Status::refused;
        last.fault = prefixed(fmt::format("the resource may still be running: stop gave {}, and then ",
                                          ending_in_words(stopped)),
                              wrong_code(probe, subject.run_to_end(probe), OcfCode::not_running));
        if (!last.fault || stopped.status != Status::exited)
            break;
    }
    return last;
}

/// Kills the processes that do not end by themselves, and gives them.
Processes end_leftovers(const Subject& subject, Milliseconds settle) {
    try {
        subject.await([] { return offspring().empty(); }, settle);
    } catch (const Abandoned&) { // NOLINT(bugprone-empty-catch): after an interrupt they get no time
    }
    auto left = offspring();
    kill_offspring();
    return left;
}

} // namespace

Fault leave_nothing(Subject& subject, Milliseconds settle, TestReport& report) {
    LastStop last;
    if (subject.may_be_running) {
        if (subject.may_be_promoted)
            subject.run_to_end(subject.request("demote"));
        last = stop_for_good(subject);
        report.judge("left-stopped", last.fault);
    }
    const auto killed = last.was_barred ? Processes() : end_leftovers(subject, settle);
    if (last.fault && !killed.empty()) {
        last = stop_for_good(subject);
        kill_offspring();
    }
    if (const auto left = offspring(); !left.empty()) {
        report.add("cleanup", Verdict::fail,
                   fmt::format("the agent's {} could not be ended", processes_in_words(left)));
        return report.checks.back().detail;
    }
    if (!killed.empty())
        report.add("cleanup", Verdict::warn,
                   fmt::format("the agent left {}, which had to be killed", processes_in_words(killed)));
    return last.fault;
}

} // namespace ocfkit::tools
