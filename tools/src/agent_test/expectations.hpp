#pragma once

#include "agent_test/report.hpp"
#include "agent_test/subject.hpp"

namespace ocfkit::tools {

using schema::OcfCode;

/// The agent's code, if it gave one. A monitor's degraded state is taken for the sound one.
std::optional<OcfCode> code_of(const Result& result, const Request& request);
Fault wrong_code(const Request& request, const Result& result, OcfCode expected);
Fault prefixed(const std::string& prefix, const Fault& fault);

/// What the groups of checks build on: each function runs actions, and says what went wrong.
class Expectations {
protected:
    Expectations(Subject& subject, TestReport& report) : subject_(subject), report_(report) {}

    [[nodiscard]] Request recurring(const std::string& role = "") const;
    Fault expect(const Request& request, OcfCode code);
    Fault expect(const std::string& action, OcfCode code);
    /// By a probe and by a recurring monitor.
    Fault expect_state(OcfCode code);
    /// The action must succeed, and leave the instance in this state.
    Fault expect_step(const std::string& action, OcfCode state);
    Fault expect_stop();
    /// Stops the instance and kills what that leaves, so that one fault does not fail the next check too.
    void clear();
    /// Skips each of the space-separated checks.
    void skip(std::string_view names, const std::string& why);

    Subject& subject_;
    TestReport& report_;
};

} // namespace ocfkit::tools
