#include "agents/fence_times.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/engine.hpp>
#include <ocfkit/runtime/program.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

constexpr Milliseconds time_to_read_header{10'000};
constexpr std::int64_t most_seconds_in_option = 86'400;

Milliseconds seconds_in(std::string_view text) {
    return std::chrono::seconds(
        std::clamp<std::int64_t>(parse_integer(trim(text)).value_or(0), 0, most_seconds_in_option));
}

/// `sbd dump` prints lines such as "Timeout (msgwait)  : 10".
Milliseconds longest_msgwait(std::vector<std::string> command) {
    command.emplace_back("dump");
    const auto result = runtime::run_program(std::move(command), "", time_to_read_header);
    Milliseconds longest{0};
    for (const auto line : split(result.out, "\n"))
        if (line.find("msgwait") != npos)
            longest = std::max(longest, seconds_in(line.substr(line.rfind(':') + 1)));
    return longest;
}

/// Each device is asked alone, since sbd works on as long as most of them do.
Milliseconds msgwait_of(const std::string& sbd, const std::string& devices) {
    if (trim(devices).empty()) // later agents leave it to sbd's own settings
        return longest_msgwait({sbd});
    Milliseconds longest{0};
    for (const auto device : split(devices, ","))
        longest = std::max(longest, longest_msgwait({sbd, "-d", std::string(trim(device))}));
    return longest;
}

/// The value that the agent takes: the given one, in either spelling, or its own default.
std::string fence_option(const FenceAgentSettings& agent, const schema::Metadata& metadata,
                         const std::string& name) {
    for (const auto& spelling : {name, replace_all(name, "_", "-")})
        if (const auto given = agent.options.find(spelling); given != agent.options.end())
            return given->second;
    const auto* parameter = metadata.parameter(name);
    return parameter != nullptr ? parameter->default_value : "";
}

} // namespace

FenceTimes fence_times(const FenceAgentSettings& agent, const schema::Metadata& metadata) {
    const auto option = [&](const char* name) { return fence_option(agent, metadata, name); };
    Milliseconds own{0};
    for (const char* name :
         {"delay", "login_timeout", "shell_timeout", "power_timeout", "power_wait", "timeout"})
        own += seconds_in(option(name));
    FenceTimes times{agent.timeout.value_or(std::max(own, RunFenceAgent::usual_timeout))};
    if (metadata.parameter("sbd_path") == nullptr)
        return times;
    times.msgwait = msgwait_of(option("sbd_path"), option("devices"));
    // A run that is cut short could never succeed. The fifth is for the start of the agent, and the writing.
    if (times.msgwait.count() > 0)
        times.timeout = std::max(times.timeout, seconds_in(option("delay")) + times.msgwait * 6 / 5);
    else if (agent.timeout)
        times.msgwait = *agent.timeout;
    else
        times.fault =
            fmt::format("'{} dump' shows no msgwait for its devices, and the agent is given no time-out",
                        printable(option("sbd_path")));
    return times;
}

} // namespace ocfkit::ha
