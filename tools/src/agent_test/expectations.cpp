#include "agent_test/expectations.hpp"

#include "agent_test/offspring.hpp"

#include <fmt/core.h>

namespace ocfkit::tools {

using enum OcfCode;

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
    return fmt::format("{} should give {}, but gave {}", is_probe(request) ? "a probe" : request.action,
                       ending_in_words({.status = Status::exited, .code = to_int(expected)}),
                       ending_in_words(result));
}

Fault prefixed(const std::string& prefix, const Fault& fault) {
    return fault ? prefix + *fault : fault;
}

Request Expectations::recurring(const std::string& role) const {
    auto request = subject_.request("monitor");
    request.interval = std::chrono::seconds(10);
    if (!role.empty())
        request.meta["role"] = role;
    return request;
}

Fault Expectations::expect(const Request& request, OcfCode code) {
    return wrong_code(request, subject_.run(request), code);
}

Fault Expectations::expect(const std::string& action, OcfCode code) {
    return expect(subject_.request(action), code);
}

Fault Expectations::expect_state(OcfCode code) {
    const auto fault = expect("monitor", code);
    return !fault ? expect(recurring(code == running_promoted ? "Promoted" : ""), code) : fault;
}

Fault Expectations::expect_step(const std::string& action, OcfCode state) {
    if (auto fault = expect(action, success); fault)
        return fault;
    return prefixed("after " + action + ", ", expect_state(state));
}

Fault Expectations::expect_stop() {
    if (auto fault = expect("stop", success); fault)
        return fault;
    return prefixed("after stop, ", expect("monitor", not_running));
}

void Expectations::clear() {
    subject_.run(subject_.request("stop"));
    kill_offspring();
}

void Expectations::skip(std::string_view names, const std::string& why) {
    for (const auto name : split(names))
        report_.add(std::string(name), Verdict::skip, why);
}

} // namespace ocfkit::tools
