#include "agent_test/checks.hpp"
#include "agent_test/daemon.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <system_error>
#include <utility>

namespace ocfkit::tools {
namespace {

constexpr std::string_view crash_checks =
    "crash-monitor monitor-passive crash-stop crash-start reused-pid-monitor reused-pid-stop";

/// The situation that a check needs cannot be brought about.
class Unstaged : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

bool says_running(const Result& result, const Request& monitor) {
    const auto code = code_of(result, monitor);
    return code == OcfCode::success || code == OcfCode::running_promoted;
}

/// Each question gets a crash of its own, since a monitor may remove the pid file that would trip the stop.
class Crashes : Expectations {
public:
    Crashes(Subject& subject, const Daemon& daemon, TestReport& report)
        : Expectations(subject, report), daemon_(daemon) {}

    void run(const std::vector<std::string>& cautions) {
        if (daemon_.why_none() || !cautions.empty()) {
            skip(crash_checks,
                 daemon_.why_none() ? *daemon_.why_none() : "too risky, since " + cautions.front());
            return;
        }
        subject_.may_be_running = true;
        stage("crash-monitor monitor-passive", &Crashes::check_monitor);
        stage("crash-stop", &Crashes::check_stop);
        stage("crash-start", &Crashes::check_start);
        stage("reused-pid-monitor", &Crashes::check_reused_monitor);
        stage("reused-pid-stop", &Crashes::check_reused_stop);
        subject_.may_be_running = expect("monitor", OcfCode::not_running).has_value();
    }

private:
    void stage(std::string_view names, void (Crashes::*check)()) {
        try {
            (this->*check)();
        } catch (const Unstaged& why) {
            skip(names, why.what());
        } catch (const std::system_error& error) {
            skip(names, error.what());
        } catch (const Abandoned&) {
            remove_pid_files(); // or the last stop would signal a number that is no longer ours
            throw;
        }
        tidy();
    }

    void remove_pid_files() {
        std::ranges::for_each(pid_files_, remove_if_unchanged);
        pid_files_.clear();
    }

    void tidy() {
        if (std::exchange(is_untidy_, false))
            clear();
        remove_pid_files();
        bystander_.reset();
    }

    void crash() {
        tidy();
        is_untidy_ = true;
        if (const auto fault = expect_step("start", OcfCode::success))
            throw Unstaged("the instance did not start again: " + *fault);
        // Where start does not wait, the daemon may have yet to write its pid file.
        subject_.await(
            [&] {
                pid_files_ = confirm_pid_files(daemon_.pid_files(), offspring());
                return pid_files_.size() == daemon_.pid_files().size();
            },
            std::chrono::seconds(1));
        if (offspring().empty())
            throw Unstaged("this start left no process to kill");
        if (const auto left = kill_offspring(); !left.empty())
            throw Unstaged(processes_in_words(left) + " could not be killed");
    }

    void check_monitor() {
        Fault blind;
        Fault repair;
        for (const auto& monitor : {recurring(), subject_.request("monitor")}) {
            crash();
            const auto result = subject_.run(monitor);
            const auto* who = is_probe(monitor) ? "a probe" : "monitor";
            if (const auto started = daemon_.lasting_newcomers({}); !started.empty())
                repair = fmt::format("after the daemon was killed, {} started {}. It must only report", who,
                                     processes_in_words(started));
            else if (says_running(result, monitor) || result.status != Status::exited)
                blind = fmt::format(
                    "after the daemon was killed, {} should give 7 or a failure, but gave {}{}", who,
                    ending_in_words(result),
                    pid_files_.empty() ? "" : ". The pid file " + pid_files_.front().path + " was stale");
            if (repair || blind)
                break;
            looks_stopped_ = code_of(result, monitor) == OcfCode::not_running;
            if (!stop_fault_)
                stop_fault_ = prefixed("after a crash and a monitor, ", expect_stop());
        }
        if (repair)
            skip("crash-monitor", "the monitor starts the daemon again");
        else
            report_.judge("crash-monitor", blind);
        report_.judge("monitor-passive", repair);
        sees_crash_ = !blind && !repair;
    }

    void check_stop() {
        if (!stop_fault_) {
            crash();
            stop_fault_ = prefixed("after a crash, ", expect_stop());
        }
        report_.judge("crash-stop", stop_fault_);
    }

    void require_sound_monitor() const {
        if (!sees_crash_)
            throw Unstaged("it needs a monitor that reports a crash");
    }

    void check_start() {
        require_sound_monitor();
        crash();
        auto fault = expect("start", OcfCode::success);
        if (fault && !looks_stopped_)
            throw Unstaged("the agent wants a stop first, which its monitor's failure brings about");
        if (!fault)
            fault = prefixed("start gave 0, and then ", expect_state(OcfCode::success));
        report_.judge("crash-start", prefixed("after a crash, ", fault));
    }

    void require_pid_file() const {
        if (daemon_.pid_files().empty())
            throw Unstaged("no pid file was found");
    }

    /// Gives the number in the pid file to a bystander, and returns the file's path.
    std::string pass_number_on() {
        if (pid_files_.empty())
            throw Unstaged("the pid file has another name at each start");
        const auto& bystander = bystander_.emplace();
        for (auto& file : pid_files_)
            if (!renumber(file, bystander.pid()))
                throw Unstaged("cannot write " + file.path);
        return pid_files_.front().path;
    }

    void check_reused_monitor() {
        require_pid_file();
        require_sound_monitor();
        crash();
        const auto path = pass_number_on();
        const auto probe = subject_.request("monitor");
        report_.judge(
            "reused-pid-monitor",
            says_running(subject_.run(probe), probe)
                ? fmt::format("a probe took another process for the daemon, since {} held its number", path)
                : Fault(),
            Verdict::warn);
    }

    void check_reused_stop() {
        require_pid_file();
        crash();
        const auto path = pass_number_on();
        auto fault = prefixed(fmt::format("when {} held the number of another process, ", path),
                              expect("stop", OcfCode::success));
        remove_pid_files();
        if (bystander_->was_killed())
            fault = fmt::format("stop killed another process, since {} held its number", path);
        else if (fault && stop_fault_)
            throw Unstaged("stop fails after any crash");
        report_.judge("reused-pid-stop", fault, Verdict::warn);
    }

    const Daemon& daemon_;
    PidFiles pid_files_;                 ///< that the last crash made stale
    std::optional<Bystander> bystander_; ///< lives for as long as a pid file holds its number
    Fault stop_fault_;
    bool is_untidy_ = false;
    bool sees_crash_ = false;
    bool looks_stopped_ = false; ///< to a probe after a crash, so that a cluster starts it without a stop
};

} // namespace

void check_crashes(Subject& subject, const Daemon& daemon, const std::vector<std::string>& cautions,
                   TestReport& report) {
    Crashes(subject, daemon, report).run(cautions);
}

} // namespace ocfkit::tools
