#include "agents/fence_agent.hpp"

#include "telemetry/log.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/runtime/program.hpp>

#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

using Options = std::map<std::string, std::string>;

Options options_for(const NodeSettings& node) {
    auto options = node.fence_options;
    options.emplace("nodename", node.name);
    if (!options.contains("port")) // the older name of `plug`
        options.emplace("plug", node.name);
    options.erase("action");
    return options;
}

SecretFilter secrets_in(const Options& options) {
    std::vector<std::string> secrets;
    for (const auto& [name, value] : options) {
        if (is_secret_name(name) || name == "community") // SNMP's password
            secrets.push_back(value);
        for (const auto secret : embedded_secrets(value))
            secrets.emplace_back(secret);
    }
    return SecretFilter(std::move(secrets));
}

} // namespace

std::string fence_agent_path(const std::string& name) {
    return name.find('/') == std::string::npos ? "/usr/sbin/" + name : name;
}

FenceAgentDone power_off(const RunFenceAgent& effect) {
    const auto& node = effect.node;
    const auto options = options_for(node);
    std::string input;
    for (const auto& [name, value] : options) {
        if ((name + value).find_first_of("\r\n") != std::string::npos)
            return {node.name, false,
                    fmt::format("the fence option '{}' holds a line break", printable(name))};
        input += fmt::format("{}={}\n", name, value);
    }
    input += "action=off\n"; // last, so that it beats any other spelling
    const auto program = fence_agent_path(node.fence_agent);
    const auto result = runtime::run_program({program}, input, effect.timeout);
    if (result.status == Status::exited && result.code == 0)
        return {node.name, true, ""};
    const auto ending =
        result.status == Status::exited ? fmt::format("exited with {}", result.code) : result.message;
    const auto said = last_line_of(mask_embedded(secrets_in(options).mask(result.out)));
    return {node.name, false,
            fmt::format("{}{}{}{}", result.status == Status::not_launched ? "" : program + " ", ending,
                        said.empty() ? "" : ": ", said)};
}

} // namespace ocfkit::ha
