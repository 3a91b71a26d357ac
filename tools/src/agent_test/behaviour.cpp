#include "agent_test/checks.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::tools {
namespace {

using schema::OcfCode;
using enum OcfCode;

/// The agent's code, if it gave one. A monitor's degraded state is taken for the sound one.
std::optional<OcfCode> code_of(const Result& result, const Request& request) {
    if (result.status != Status::exited)
        return std::nullopt;
    const OcfCode code{result.code};
    if (request.action != "monitor")
        return code;
    return code == degraded ? success : code == degraded_promoted ? running_promoted : code;
}

Fault wrong_code(const Request& request, const Result& result, OcfCode expected) {
    if (code_of(result, request) == expected)
        return std::nullopt;
    const bool probe = request.action == "monitor" && request.interval.count() == 0;
    return fmt::format("{} should give {}, but gave {}", probe ? "a probe" : request.action,
                       ending_in_words({.status = Status::exited, .code = to_int(expected)}),
                       ending_in_words(result));
}

Fault prefixed(const std::string& prefix, const Fault& fault) {
    return fault ? prefix + *fault : fault;
}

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

class LifeCycle {
public:
    LifeCycle(Subject& subject, const schema::Metadata& metadata, TestReport& report)
        : subject_(subject), metadata_(metadata), report_(report) {}

    /// False if a failure leaves the later checks without meaning.
    bool run() { return check_stopped() && check_start() && check_roles() && check_stop(); }

    void race(int rounds) {
        subject_.run_unlocked(
            subject_.request("monitor")); // so that no competitor is late for want of metadata
        for (int round = 1; round <= rounds; ++round)
            if (const auto fault = race_once(); fault) {
                report_.add(
                    "parallel-starts", Verdict::warn,
                    fmt::format("the agent is not safe without a lock. In round {}, {}", round, *fault));
                return;
            }
        report_.add("parallel-starts", Verdict::pass);
    }

private:
    Fault expect(const Request& request, OcfCode code) {
        return wrong_code(request, subject_.run(request), code);
    }
    Fault expect(const std::string& action, OcfCode code) { return expect(subject_.request(action), code); }

    [[nodiscard]] Request recurring(const std::string& role = "") const {
        auto request = subject_.request("monitor");
        request.interval = std::chrono::seconds(10);
        if (!role.empty())
            request.meta["role"] = role;
        return request;
    }

    /// By a probe and by a recurring monitor.
    Fault expect_state(OcfCode code) {
        const auto fault = expect("monitor", code);
        return !fault ? expect(recurring(code == running_promoted ? "Promoted" : ""), code) : fault;
    }

    /// The action must succeed, and leave the instance in this state.
    Fault expect_step(const std::string& action, OcfCode state) {
        if (auto fault = expect(action, success); fault)
            return fault;
        const auto fault = expect_state(state);
        return prefixed("after " + action + ", ", fault);
    }

    bool check_validation() {
        if (!metadata_.offers("validate-all")) {
            report_.add("validate-all", Verdict::skip, "the agent does not list it");
            return true;
        }
        if (!report_.judge("validate-all", expect("validate-all", success)))
            return false;
        std::vector<std::string> missed;
        bool tried = false;
        for (const auto& parameter : metadata_.parameters) {
            auto request = subject_.request("validate-all");
            if (!parameter.required || !parameter.default_value.empty() ||
                request.parameters.erase(parameter.name) == 0)
                continue;
            tried = true;
            if (code_of(subject_.run(request), request) == success)
                missed.push_back("'" + parameter.name + "'");
        }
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
            code == success || code == running_promoted || code == failed_promoted)
            throw Abandoned(Abandoned::Cause::refused,
                            fmt::format("the instance is already running: its probe gives {}. Stop it, "
                                        "or test with other parameters",
                                        ending_in_words(found)));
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

    Fault expect_stop() {
        if (auto fault = expect("stop", success); fault)
            return fault;
        const auto fault = expect("monitor", not_running);
        return prefixed("after stop, ", fault);
    }

    bool check_start() {
        if (!report_.judge("start", expect("start", success)) ||
            !report_.judge("monitor-started", expect_state(success)))
            return false;
        doubled_when_started_ = doubled_mounts();
        auto fault = expect_step("start", success);
        if (!fault && doubled_mounts() > doubled_when_started_)
            fault = "the second start mounted once more";
        report_.judge("start-again", fault);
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
        if (!report_.judge("promote", expect_step("promote", running_promoted)))
            return false;
        report_.judge("promote-again", expect_step("promote", running_promoted));
        if (!report_.judge("demote", expect_step("demote", success)))
            return false;
        subject_.may_be_promoted = !report_.judge("demote-again", expect_step("demote", success));
        return true;
    }

    bool check_stop() {
        if (!report_.judge("stop", expect_stop()))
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
        auto fault = expect_stop();
        subject_.may_be_running = fault.has_value();
        return fault;
    }

    Subject& subject_;
    const schema::Metadata& metadata_;
    TestReport& report_;
    std::size_t doubled_when_started_ = 0;
};

} // namespace

void check_behaviour(Subject& subject, const schema::Metadata& metadata, int rounds, TestReport& report) {
    const auto cautions = subject.prepare();
    const auto failures = report.count(Verdict::fail);
    LifeCycle life(subject, metadata, report);
    if (!life.run())
        report.add("later-checks", Verdict::skip, "they build on a check that failed");
    else if (rounds == 0)
        report.add("parallel-starts", Verdict::skip, "no rounds were asked for");
    else if (report.count(Verdict::fail) > failures)
        report.add("parallel-starts", Verdict::skip, "the agent fails even one action at a time");
    else if (!cautions.empty()) // a race leaves states that bring a known hazard about
        report.add("parallel-starts", Verdict::skip, "too risky, since " + cautions.front());
    else
        life.race(rounds);
}

bool leave_stopped(Subject& subject, TestReport& report) {
    if (!subject.may_be_running)
        return true;
    if (subject.may_be_promoted)
        subject.run_to_end(subject.request("demote"));
    const auto probe = subject.request("monitor");
    Fault fault;
    constexpr int most_stops = 4; // each parallel start may have made a copy that takes a stop of its own
    for (int stops = 0; stops < most_stops; ++stops) {
        const auto stopped = subject.run_to_end(subject.request("stop"));
        fault = wrong_code(probe, subject.run_to_end(probe), not_running);
        if (!fault)
            break;
        fault = fmt::format("the resource may still be running: stop gave {}, and then {}",
                            ending_in_words(stopped), *fault);
        if (stopped.status != Status::exited)
            break;
    }
    return report.judge("left-stopped", fault);
}

} // namespace ocfkit::tools
