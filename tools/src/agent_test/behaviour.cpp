#include "agent_test/checks.hpp"

#include "agent_test/daemon.hpp"
#include "agent_test/expectations.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::tools {
namespace {

using enum OcfCode;

/// Mounts that lie on an equal one. A stop that unmounts until nothing is left would hide them from us.
std::size_t doubled_mounts() {
    const auto table = read_file("/proc/self/mountinfo", 256U << 20U);
    std::set<std::vector<std::string_view>> seen;
    std::size_t doubled = 0;
    for (const auto line : split(table, "\n"))
        if (const auto fields = split(line); fields.size() > 5)
            doubled += seen.insert({fields[3], fields[4], fields[fields.size() - 2]}).second ? 0U : 1U;
    return doubled;
}

class LifeCycle : Expectations {
public:
    LifeCycle(Subject& subject, const schema::Metadata& metadata, Daemon& daemon, TestReport& report)
        : Expectations(subject, report), metadata_(metadata), daemon_(daemon) {}

    /// False if a failure leaves the later checks without meaning.
    bool run() { return check_stopped() && check_start() && check_roles() && check_stop(); }

    void race(int rounds) {
        const auto errors = subject_.shell_errors; // those of a race are no news
        subject_.run_unlocked(
            subject_.request("monitor")); // so that no competitor is late for want of metadata
        Fault fault;
        for (int round = 1; round <= rounds && !fault; ++round)
            fault = prefixed(fmt::format("the agent is not safe without a lock. In round {}, ", round),
                             race_once());
        subject_.shell_errors = errors;
        report_.judge("parallel-starts", fault, Verdict::warn);
    }

private:
    bool check_validation() {
        if (!metadata_.offers("validate-all")) {
            report_.add("validate-all", Verdict::skip, "the agent does not list it");
            return true;
        }
        if (!report_.judge("validate-all", expect("validate-all", success)))
            return false;
        std::vector<std::string> missed;
        bool tried = false;
        const auto errors = subject_.shell_errors; // ${NAME:?} is a fair way to refuse
        for (const auto& parameter : metadata_.parameters) {
            auto request = subject_.request("validate-all");
            if (!parameter.required || !parameter.default_value.empty() ||
                request.parameters.erase(parameter.name) == 0)
                continue;
            tried = true;
            if (code_of(subject_.run(request), request) == success)
                missed.push_back("'" + parameter.name + "'");
        }
        subject_.shell_errors = errors;
        if (tried)
            report_.judge("validate-required",
                          missed.empty() ? Fault()
                                         : "validate-all succeeds without the required " + enumerate(missed),
                          Verdict::warn);
        return true;
    }

    bool check_stopped() {
        const auto probe = subject_.request("monitor");
        const auto found = subject_.run(probe);
        if (const auto code = code_of(found, probe);
            code == success || code == running_promoted || code == failed_promoted) {
            if (daemon_.was_started_by_probe())
                return false;
            throw Abandoned(Abandoned::Cause::refused,
                            fmt::format("the instance is already running: its probe gives {}. Stop it, "
                                        "or test with other parameters",
                                        ending_in_words(found)));
        }
        // After any other answer it may be somebody's failed resource, which is not ours to stop.
        const bool stopped = report_.judge("probe-stopped", wrong_code(probe, found, not_running));
        if (!check_validation() || !stopped)
            return false;
        report_.judge("monitor-stopped", expect(recurring(), not_running));
        subject_.may_be_running = true; // a faulty agent may take any action for a start
        report_.judge("unknown-action", expect("no-such-action", err_unimplemented));
        report_.judge("stop-stopped", expect_stop());
        return true;
    }

    bool check_start() {
        if (!report_.judge("start", expect("start", success)) ||
            !report_.judge("monitor-started", daemon_.explain_if_late(expect_state(success))) ||
            !daemon_.check_started())
            return false;
        doubled_when_started_ = doubled_mounts();
        const auto first = offspring();
        auto fault = expect_step("start", success);
        if (!fault && doubled_mounts() > doubled_when_started_)
            fault = "the second start mounted once more";
        if (!daemon_.check_single(first, report_.judge("start-again", fault)))
            return false;
        check_depths();
        for (const char* action : {"reload", "reload-agent", "notify"})
            if (metadata_.offers(action))
                report_.judge(action, std::string_view(action) == "notify" ? expect_notice()
                                                                           : expect_step(action, success));
        return true;
    }

    Fault expect_notice() {
        auto request = subject_.request("notify");
        request.meta.insert({{"notify_type", "post"}, {"notify_operation", "start"}});
        return expect(request, success);
    }

    void check_depths() {
        std::set<int> depths;
        for (const auto& action : metadata_.actions)
            if (action.name == "monitor" && action.depth > 0 && action.role != "Promoted")
                depths.insert(action.depth);
        for (const int depth : depths) {
            auto request = recurring();
            request.check_level = depth;
            report_.judge(fmt::format("monitor-depth-{}", depth), expect(request, success));
        }
    }

    bool check_roles() {
        subject_.may_be_promoted = true;
        if (!metadata_.offers("promote")) {
            auto fault = expect("promote", err_unimplemented);
            subject_.may_be_promoted = fault.has_value();
            if (auto other = expect("demote", err_unimplemented); !fault)
                fault = std::move(other);
            report_.judge("no-roles", prefixed("the agent lists no roles, so ", fault));
            return true;
        }
        auto fault = expect_step("promote", running_promoted);
        if (fault && subject_.request("promote").meta.empty())
            *fault += ". Some agents have roles only in a promotable clone: try --meta promoted-max=1";
        if (!report_.judge("promote", fault))
            return false;
        report_.judge("promote-again", expect_step("promote", running_promoted));
        if (!report_.judge("demote", expect_step("demote", success)))
            return false;
        subject_.may_be_promoted = !report_.judge("demote-again", expect_step("demote", success));
        return true;
    }

    bool check_stop() {
        const auto running = daemon_.main_processes();
        const bool stopped = report_.judge("stop", expect_stop());
        daemon_.check_ended(running);
        if (!stopped)
            return false;
        subject_.may_be_promoted = false;
        report_.judge("stop-again", expect_stop());
        auto fault = expect_step("start", success);
        if (!fault)
            fault = expect_stop();
        subject_.may_be_running = fault.has_value();
        return report_.judge("restart", fault);
    }

    Fault race_once() {
        const auto start = subject_.request("start");
        subject_.may_be_running = true;
        for (const auto& result : subject_.run_unlocked(start))
            if (auto fault = wrong_code(start, result, success); fault)
                return fault;
        if (doubled_mounts() > doubled_when_started_)
            return "it mounted more than once";
        if (auto fault = expect("monitor", success); fault)
            return fault;
        const auto running = daemon_.main_processes();
        auto fault = expect_stop();
        subject_.may_be_running = fault.has_value();
        return fault ? fault : daemon_.survivors_among(running);
    }

    const schema::Metadata& metadata_;
    Daemon& daemon_;
    std::size_t doubled_when_started_ = 0;
};

} // namespace

void check_behaviour(Subject& subject, const schema::Metadata& metadata, const TestOptions& options,
                     TestReport& report) {
    const auto [cautions, is_address] = subject.prepare();
    const auto failures = report.count(Verdict::fail);
    Daemon daemon(subject, metadata, options.settle, report);
    if (is_address)
        daemon.rule_out("the instance is an address, which needs no process");
    LifeCycle life(subject, metadata, daemon, report);
    if (!life.run()) {
        report.add("later-checks", Verdict::skip, "they build on a check that failed");
        return;
    }
    check_environment(subject, metadata, report);
    check_crashes(subject, daemon, cautions, report);
    if (options.rounds == 0)
        report.add("parallel-starts", Verdict::skip, "no rounds were asked for");
    else if (report.count(Verdict::fail) > failures)
        report.add("parallel-starts", Verdict::skip, "the agent fails even one action at a time");
    else if (!cautions.empty()) // a race leaves states that bring a known hazard about
        report.add("parallel-starts", Verdict::skip, "too risky, since " + cautions.front());
    else
        life.race(options.rounds);
}

} // namespace ocfkit::tools
