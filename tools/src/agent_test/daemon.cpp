#include "agent_test/daemon.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::tools {
namespace {

/// A daemon may open its socket just after it detaches, and exit just after it removes its pid file.
constexpr Milliseconds moment{250};

template <class Predicate>
Processes those(Processes processes, const Predicate& is_wanted) {
    std::erase_if(processes, [&](const Process& process) { return !is_wanted(process); });
    return processes;
}

bool is_among(const Process& process, const Processes& processes) {
    return std::ranges::count(processes, process) > 0;
}

Processes still_running(const Processes& before) {
    return those(offspring(), [&](const Process& process) { return is_among(process, before); });
}

Processes left_by_start() {
    return those(offspring(), [](const Process& process) {
        const auto origin = origin_of(process);
        return origin != "monitor" && origin != "stop";
    });
}

/// What is left of a shell's loop or timer. It does no work, and ends by itself.
bool only_sleeps(const Process& process) {
    return process.name == "sleep";
}

} // namespace

Daemon::Daemon(Subject& subject, const schema::Metadata& metadata, Milliseconds settle, TestReport& report)
    : Expectations(subject, report), settle_(settle), why_none_(why_blind()) {
    for (const auto& parameter : subject.request("start").parameters)
        hints_.push_back(parameter.second);
    for (const auto& parameter : metadata.parameters)
        hints_.push_back(parameter.default_value);
}

void Daemon::rule_out(const std::string& why) {
    why_none_ = why;
    is_ruled_out_ = true;
}

Processes Daemon::lasting(const std::function<Processes()>& look) const {
    Processes left;
    subject_.await([&] { return (left = look()).empty(); }, settle_);
    return left;
}

Processes Daemon::main_processes() const {
    return those(left_by_start(),
                 [&](const Process& process) { return process.is_adopted && names_.contains(process.name); });
}

Processes Daemon::lasting_newcomers(const Processes& known) const {
    const auto left = lasting([&] {
        return those(offspring(),
                     [&](const Process& process) { return process.is_adopted && !is_among(process, known); });
    });
    return those(left, [&](const Process& process) { return names_.contains(process.name); });
}

bool Daemon::was_started_by_probe() {
    const auto left = lasting(offspring);
    const bool has_pid_file = !left.empty() && !find_pid_files(left, hints_, began_).empty();
    if (!has_pid_file && std::ranges::all_of(left, only_sleeps))
        return false;
    report_.add("monitor-passive", Verdict::fail,
                fmt::format("the first probe started {}, and then said that the instance runs",
                            processes_in_words(left)));
    if (has_pid_file) // or else the instance may be somebody's, and is not ours to stop
        clear();
    return true;
}

Fault Daemon::explain_if_late(const Fault& fault) {
    if (!fault || offspring().empty() ||
        !subject_.await([&] { return !expect_state(OcfCode::success); }, settle_))
        return fault;
    return *fault + ". Later it gave 0, so start returns before the service is ready";
}

bool Daemon::check_started() {
    if (!why_none_ && left_by_start().empty())
        why_none_ = "start leaves no process running";
    if (why_none_) {
        skip("stays-started start-waits", *why_none_);
        return true;
    }
    const bool listened_at_once = subject_.await([] { return any_listens(offspring()); }, moment);
    const auto left = lasting(left_by_start);
    for (const auto& process : left)
        if (process.is_adopted)
            names_.insert(process.name);
    if (names_.empty())
        why_none_ = "no process that start leaves lasts for " + format_duration(settle_);
    else
        pid_files_ = find_pid_files(left, hints_, began_);
    if (!report_.judge("stays-started", prefixed("a while after start, ", expect_state(OcfCode::success))))
        return false;
    check_readiness(listened_at_once);
    return true;
}

void Daemon::check_readiness(bool listened_at_once) {
    if (why_none_ || !(listened_at_once || any_listens(offspring())))
        skip("start-waits", why_none_.value_or("the daemon is not seen to listen on a socket"));
    else
        report_.judge("start-waits",
                      listened_at_once
                          ? Fault()
                          : "start and monitor succeeded before the daemon listened on its socket",
                      Verdict::warn);
}

bool Daemon::check_single(const Processes& before, bool start_passed) {
    if (why_none_) {
        skip("single-daemon", *why_none_);
        return true;
    }
    const auto is_first = [&](const Process& process) { return is_among(process, before); };
    const auto second = those(main_processes(), [&](const Process& process) { return !is_first(process); });
    const auto added = those(lasting_newcomers(before),
                             [](const Process& process) { return origin_of(process) != "monitor"; });
    const auto first = those(main_processes(), is_first);
    Fault fault;
    if (!added.empty() && first.empty()) {
        report_.add("single-daemon", Verdict::warn, "the second start replaced the running daemon");
        return true;
    }
    if (!added.empty())
        fault = fmt::format("the second start launched {} beside {}", processes_in_words(added),
                            processes_in_words(first));
    else if (start_passed && !second.empty()) // it may have taken the pid file with it
        fault = prefixed("the second start launched a daemon that ended, and then ",
                         expect_state(OcfCode::success));
    if (report_.judge("single-daemon", fault) && start_passed)
        return true;
    clear();
    return !expect_step("start", OcfCode::success);
}

void Daemon::check_ended(const Processes& before) {
    if (const auto why = why_blind()) {
        skip("stop-waits no-survivors", *why);
        return;
    }
    Processes late;
    const auto are_gone = [&] { return (late = still_running(before)).empty(); };
    if (!subject_.await(are_gone, moment)) // on a busy machine, one may be waiting for its turn to exit
        subject_.await([&] { return are_gone() || std::ranges::none_of(late, &Process::is_runnable); },
                       4 * moment);
    const auto survivors = lasting(offspring);
    const auto slow = those(late, [&](const Process& process) { return !is_among(process, survivors); });
    if (why_none_ || (slow.empty() && !late.empty()))
        skip("stop-waits", why_none_.value_or("the daemon did not end at all"));
    else
        report_.judge("stop-waits", slow.empty() ? Fault()
                                                 : fmt::format("stop returned before {} had ended",
                                                               processes_in_words(slow)));
    if (survivors.empty()) {
        report_.add("no-survivors", Verdict::pass);
        return;
    }
    const bool is_idle = is_ruled_out_ || (late == slow && std::ranges::all_of(survivors, only_sleeps));
    report_.add("no-survivors", is_idle ? Verdict::warn : Verdict::fail,
                fmt::format("{} still ran {} after stop, and {}", processes_in_words(survivors),
                            format_duration(settle_),
                            kill_offspring().empty() ? "had to be killed" : "could not be killed"));
}

Fault Daemon::survivors_among(const Processes& before) {
    const auto survivors = lasting([&] { return still_running(before); });
    if (survivors.empty())
        return std::nullopt;
    kill_offspring();
    return fmt::format("{} outlived the stop, and had to be killed", processes_in_words(survivors));
}

} // namespace ocfkit::tools
