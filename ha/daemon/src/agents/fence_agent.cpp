#include "agents/fence_agent.hpp"

#include "agents/fence_times.hpp"
#include "host/clock.hpp"
#include "telemetry/log.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/runtime/fence_agent.hpp>
#include <ocfkit/runtime/program.hpp>
#include <ocfkit/runtime/secret_file.hpp>

#include <fmt/core.h>
#include <thread>

namespace ocfkit::ha {
namespace {

using Options = std::map<std::string, std::string>;

/// Throws std::runtime_error.
Options read_fence_secrets(const NodeSettings& node) {
    Options secrets;
    for (const auto& [name, path] : node.fence_secrets)
        try {
            if (secrets.emplace(name, runtime::read_secret(path)).first->second.find_first_of("\r\n") != npos)
                throw InputError(path, 0, "it has more than one line");
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(
                fmt::format("cannot read the fence secret '{}' from {}", name, error.what()));
        }
    return secrets;
}

/// Throws std::runtime_error.
Options options_for(const NodeSettings& node, const schema::Metadata& metadata) {
    auto options = node.fence_options;
    options.merge(read_fence_secrets(node));
    options.emplace("nodename", node.name);
    if (!options.contains("port")) // the older name of `plug`
        options.emplace("plug", node.name);
    // Its own limits would end a run that ours allows. fence_sbd gives up after 30 s, whatever `msgwait` is.
    if (metadata.parameter("disable_timeout") != nullptr && !options.contains("disable-timeout"))
        options.emplace("disable_timeout", "true");
    options.erase("action");
    return options;
}

SecretFilter secrets_in(const Options& options, const NodeSettings& node) {
    std::vector<std::string> secrets;
    for (const auto& [name, value] : options) {
        if (node.fence_secrets.contains(name) || is_secret_name(name) ||
            name == "community") // SNMP's password
            secrets.push_back(value);
        for (const auto secret : embedded_secrets(value))
            secrets.emplace_back(secret);
    }
    return SecretFilter(std::move(secrets));
}

/// A run that finds a message in the slot exits at once, however fresh that is. The master keeps its runs
/// apart, but one that was paused can make a run at any time.
void outwait_message(const ocfkit::Result& result, Milliseconds duration, Milliseconds msgwait) {
    if (duration < msgwait || result.out.find("Already OFF") != npos)
        std::this_thread::sleep_for(msgwait);
}

/// Empty if the node is off.
std::string power_off(const NodeSettings& node, const runtime::FenceAgent& agent, const FenceTimes& times) {
    Options options;
    try {
        options = options_for(node, agent.metadata);
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    std::string input;
    for (const auto& [name, value] : options) {
        if ((name + value).find_first_of("\r\n") != npos)
            return fmt::format("the fence option '{}' holds a line break", printable(name));
        input += fmt::format("{}={}\n", name, value);
    }
    input += "action=off\n"; // last, so that it beats any other spelling
    const auto began = boot_time();
    const auto result = runtime::run_program({agent.path}, input, times.timeout);
    if (result.status == Status::exited && result.code == 0) {
        outwait_message(result, boot_time() - began, times.msgwait);
        return "";
    }
    const auto ending =
        result.status == Status::exited ? fmt::format("exited with {}", result.code) : result.message;
    // The last line of what was kept is not its last, and may end inside a secret.
    const auto said =
        result.truncated ? "" : last_line_of(mask_embedded(secrets_in(options, node).mask(result.out)));
    return fmt::format("{}{}{}{}", result.status == Status::not_launched ? "" : agent.path + " ", ending,
                       said.empty() ? "" : ": ", said);
}

} // namespace

std::string fence_secret_fault(const NodeSettings& node) {
    try {
        read_fence_secrets(node);
        return "";
    } catch (const std::runtime_error& error) {
        return error.what();
    }
}

FenceAgentDone run_fence_agent(const RunFenceAgent& effect) {
    const auto& node = effect.node;
    // A plain script may take the question for an order, so it gets the time that one needs.
    const auto agent =
        runtime::ask_fence_agent(runtime::fence_agent_path(node.fence_agent), fence_times(node, {}).timeout);
    const auto times = fence_times(node, agent.metadata);
    FenceAgentDone done{node.name, false, agent.fault.empty() ? times.fault : agent.fault, times.timeout};
    if (done.reason.empty() && !effect.only_asks) {
        done.reason = power_off(node, agent, times);
        done.is_off = done.reason.empty();
    }
    return done;
}

} // namespace ocfkit::ha
