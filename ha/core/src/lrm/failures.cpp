// The failure policy on one node, and what the node remembers of failures.

#include "work.hpp"

#include <ocfkit/schema/ocf.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

using lrm::Step;
using lrm::Unit;

constexpr Milliseconds failed_copy_pause{60'000};

Result severity_of(int code) {
    if (code == schema::OcfCode::err_configured)
        return Result::fatal;
    return schema::could_not_try(code) ? Result::failed_hard : Result::failed;
}

/// A failure often has its cause further down, and a restart on a lost mount would write to the wrong disk.
void suspect_neighbours(lrm::Job& job) {
    std::vector<Unit*> open;
    for (auto& unit : job.units)
        open.push_back(&unit);
    std::set<const Unit*> seen(open.begin(), open.end());
    for (std::size_t at = 0; at < open.size(); ++at) {
        auto& unit = *open[at];
        unit.is_suspect = unit.is_at(lrm::Level::running) && unit.resource->monitor_interval.count() > 0;
        for (const auto& lower : unit.lowers)
            if (seen.insert(lower.unit).second)
                open.push_back(lower.unit);
    }
}

bool fails_often(const lrm::Job& job) {
    return job.service->max_failures > 0 && job.history.recent >= job.service->max_failures;
}

Instant end_of_halt(const lrm::Job& job) {
    return job.history.is_halted && job.is_clone() && job.service->error_expiry.count() > 0
               ? job.halted_at + job.service->error_expiry
               : never;
}

} // namespace

std::string lrm::describe_outcome(const AgentDone& done) {
    const auto known = schema::describe_exit_code(done.code);
    return fmt::format("gave {} ({}){}{}", done.code, known ? known->meaning : "no OCF code",
                       done.reason.empty() ? "" : ": ", done.reason);
}

void Lrm::Work::note_failure(Unit& unit, Step step, const AgentDone& done) {
    const auto& last = unit.job->history.last.emplace(
        FailedAction{unit.resource->id, step == Step::probe ? "probe" : std::string(action_of(step)),
                     lrm::describe_outcome(done), done.output});
    unit.job->failure = fmt::format("{} of {} {}", last.action, last.resource, last.reason);
}

/// Such a resource keeps its state, and what lies on it runs on. But nothing starts on it.
bool Lrm::Work::tolerates(Unit& unit, const AgentDone& done) {
    const auto& resource = *unit.resource;
    const bool only_reports = resource.on_fail == OnFail::report;
    if ((!only_reports && unit.bad_monitors >= resource.tolerated_failures) ||
        resource.monitor_interval.count() == 0)
        return false;
    unit.is_suspect = false;
    unit.next_monitor = now + resource.monitor_interval;
    if (only_reports && unit.bad_monitors > 0)
        return true;
    note_failure(unit, Step::monitor, done);
    ++unit.bad_monitors;
    unit.last_bad_monitor =
        unit.job->failure + (only_reports ? "; on_fail says to report it only"
                                          : fmt::format("; bad monitor {} of {} that are tolerated",
                                                        unit.bad_monitors, resource.tolerated_failures));
    log(LogEntry::Level::warning, *unit.job, unit.last_bad_monitor);
    return true;
}

void Lrm::Work::give_up(Unit& unit, Result severity, std::string_view why) {
    auto& job = *unit.job;
    if (job.desired.task == Task::run)
        job.final_result = std::max(job.final_result, severity);
    if (job.is_clone() && !(unit.may_be_promoted && job.desired.task == Task::run)) {
        const auto expiry = job.service->error_expiry;
        job.copy_failed = true;
        job.not_before = severity == Result::failed ? now + failed_copy_pause
                         : expiry.count() > 0       ? now + expiry
                                                    : never;
    }
    unit.notices.transition.clear();
    log(LogEntry::Level::error, job, std::string(why));
    job.failures = 0;
}

void Lrm::Work::count_failure(Unit& unit, Step step, int code) {
    auto& job = *unit.job;
    suspect_neighbours(job);
    if (job.service == nullptr || job.min_level == Level::stopped)
        return;
    const auto on_fail = step == Step::monitor ? unit.resource->on_fail : OnFail::restart;
    if (!std::exchange(job.is_repairing, true)) {
        ++job.failures;
        job.history.recent += step == Step::monitor ? 1 : 0;
    }
    if (on_fail == OnFail::move)
        job.leaves_until = now + job.service->failure_window;
    // The pause lets the master move the service before it is restarted here in vain.
    const bool may_move = job.desired.task == Task::run && !peers.empty();
    if (step != Step::monitor || (may_move && (on_fail == OnFail::move || fails_often(job))))
        job.not_before = now + settings.retry_delay;
    const auto severity = severity_of(code);
    if (on_fail == OnFail::stop) {
        job.history.is_halted = true;
        job.halted_at = now;
        log(LogEntry::Level::error, job,
            fmt::format("given up: on_fail of {} says to stop", unit.resource->id));
    } else if (severity == Result::fatal) {
        give_up(unit, severity, "given up: its agent says that the configuration is wrong");
    } else if (severity == Result::failed_hard) {
        give_up(unit, severity, "given up on this node: its agent says that it cannot run here");
    } else if (job.failures > job.service->max_restart || job.copy_failed) {
        give_up(unit, severity,
                fmt::format("given up on this node: max_restart is {}", job.service->max_restart));
    }
}

/// A halt outlasts this daemon and the record's uid. That of a single service ends when the master has taken
/// note of it, and that of a copy when it is no longer wanted here, or has expired.
void Lrm::Work::keep_halt(Job& job) {
    if (std::exchange(job.has_inherited_history, false) && job.service != nullptr) {
        job.halted_at = now;
        if (job.history.should_leave && !fails_often(job))
            job.leaves_until = now + job.service->failure_window;
    }
    if (!job.history.is_halted)
        return;
    const auto& desired = job.desired;
    const bool has_ended = job.is_clone()
                               ? (desired.max_level == Level::stopped || now >= end_of_halt(job))
                               : desired.is_in_error || (desired.task != Task::run && !desired.is_unmanaged);
    if (has_ended)
        job.history.is_halted = false;
    else if (desired.task == Task::run)
        job.final_result = Result::fatal;
}

/// Failures that an earlier daemon has counted have no time, and count from now.
Instant Lrm::Work::report_failures(Job& job) {
    auto& history = job.history;
    auto next_change = end_of_halt(job);
    if (job.service != nullptr) {
        job.failed_at.resize(static_cast<std::size_t>(std::clamp(history.recent, 0, 100'000)), now);
        while (!job.failed_at.empty() && job.failed_at.front() + job.service->failure_window <= now)
            job.failed_at.pop_front();
        history.recent = static_cast<int>(job.failed_at.size());
        history.should_leave = fails_often(job) || now < job.leaves_until;
        if (!job.failed_at.empty())
            next_change = std::min(next_change, job.failed_at.front() + job.service->failure_window);
        if (now < job.leaves_until)
            next_change = std::min(next_change, job.leaves_until);
    }
    history.unrepaired.clear();
    for (const auto& unit : job.units)
        if (unit.bad_monitors > 0)
            history.unrepaired[unit.resource->id] = unit.last_bad_monitor;
    if (history == Failures{}) {
        reports_version += failures.erase(job.name);
    } else if (auto& known = failures[job.name]; known != history) {
        known = history;
        ++reports_version;
    }
    return next_change;
}

} // namespace ocfkit::ha
