#include "run/command.hpp"

#include "common/options.hpp"

#include <ocfkit/base/duration.hpp>
#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/source.hpp>
#include <ocfkit/base/suggest.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/runtime/secret_file.hpp>

#include <fmt/core.h>
#include <unistd.h>

namespace ocfkit::cli {
namespace {

constexpr std::string_view usage =
    R"(Runs an OCF agent, never in parallel with another action on the same instance.

Usage:
  ocf-run [OPTIONS] ocf:PROVIDER:TYPE ACTION [NAME=VALUE...]
  ocf-run [OPTIONS] systemd:UNIT start|stop|monitor
  ocf-run [OPTIONS] --config FILE RESOURCE ACTION|up|down
  ocf-run ps
  ocf-run list
  ocf-run describe ocf:PROVIDER:TYPE
  ocf-run test ocf:PROVIDER:TYPE|PATH [NAME=VALUE...]
  ocf-run guard [--remove] [ocf:PROVIDER:TYPE...]
)";

constexpr std::string_view epilogue =
    R"(Exit status: the agent's own (5 if it is missing); 64 wrong usage; 75 the lock stayed busy;
78 refused, to protect a stack; 124 timed out; 128+N ended by signal N.
Environment: OCF_ROOT locates agents. OCF_RUN_DIR holds the locks and records.
)";

Milliseconds duration_for(std::string_view option, const std::string& text) {
    if (const auto duration = parse_duration(text))
        return *duration;
    throw UsageError(fmt::format("{} needs a duration such as 20s, 500ms or 2min, not '{}'", option, text));
}

int check_level(const std::string& text) {
    const auto level = parse_integer(text).value_or(-1);
    if (level < 0 || level > 1000)
        throw UsageError(fmt::format("--check-level needs a number such as 0, 10 or 20, not '{}'", text));
    return static_cast<int>(level);
}

/// A word without '=' is not quoted back: it may be a password that a stray space cut off.
std::pair<std::string, std::string> split_assignment(const std::string& word, std::string_view what) {
    const auto equals = word.find('=');
    if (equals == 0 || equals == std::string::npos)
        throw UsageError(fmt::format("{} is not of the form NAME=VALUE", what));
    return {word.substr(0, equals), word.substr(equals + 1)};
}

void assign(std::map<std::string, std::string>& values,
            const std::pair<std::string, std::string>& assignment) {
    if (values.insert(assignment).first->second != assignment.second)
        throw UsageError(fmt::format("'{}' is given twice, with different values", assignment.first));
}

std::string read_secret(const std::string& file) {
    return runtime::secret_in(file, file == "-"
                                        ? read_stream(STDIN_FILENO, "standard input", runtime::largest_secret)
                                        : read_file(file, runtime::largest_secret));
}

std::vector<Option> options_for(Command& command) {
    using Value = const std::string&;
    auto& request = command.request;
    return {
        {"timeout", "DURATION", "kill the agent after this long (default: what it advises)",
         [&](Value text) { request.timeout = duration_for("--timeout", text); }},
        {"name", "ID", "the instance name (default: made from its identity)",
         [&](Value text) { request.name = text; }},
        {"secret", "NAME=FILE", "read a parameter from a file, or - for standard input, and mask it",
         [&](Value text) {
             const auto given = split_assignment(text, "the value of --secret");
             const auto& name = given.first; // a bare secret that holds '=' would begin here
             assign(request.parameters,
                    {name, read_secret_file(is_secret_name(name) ? "--secret " + name : "a --secret",
                                            [&] { return read_secret(given.second); })});
             request.secrets.insert(name);
         }},
        {"meta", "NAME=VALUE", "set a meta-attribute, such as clone-max",
         [&](Value text) { assign(request.meta, split_assignment(text, "the value of --meta")); }},
        {"interval", "DURATION", "make a monitor a recurring one, and not a probe",
         [&](Value text) { request.interval = duration_for("--interval", text); }},
        {"check-level", "N", "how deep monitor and validate-all look: 0, 10 or 20",
         [&](Value text) { request.check_level = check_level(text); }},
        {"wait", "DURATION", "wait this long for the lock (default: 10min)",
         [&](Value text) { request.lock_wait = duration_for("--wait", text); }},
        {"no-wait", "", "exit 75 at once if the lock is busy", [&](Value) { request.lock_wait = {}; }},
        {"cascade", "", "before a stop or demote, stop all that lives on the instance",
         [&](Value) { request.cascade = true; }},
        {"force", "", "run the action even if it breaks a live stack", [&](Value) { request.force = true; }},
        {"config", "FILE", "take the resource from this cluster configuration",
         [&](Value text) { command.configuration.push_back(text); }},
        {"node", "NAME", "with --config, act as this node (default: the host's name)",
         [&](Value text) { command.node = text; }},
        {"profiles", "DIR", "read site overlays from this folder",
         [&](Value text) { command.settings.profile_folders.push_back(text); }},
        {"allow-unknown", "", "pass on a parameter that looks misspelt",
         [&](Value) { request.refuse_misspelt_parameters = false; }},
        {"dry-run", "", "show the environment, identity and lock keys, and run nothing",
         [&](Value) { command.kind = Command::Kind::dry_run; }},
        {"trace", "", "show the agent's shell trace", [&](Value) { request.trace = true; }},
        {"json", "", "print one JSON object, and nothing else, on standard output",
         [&](Value) { command.json = true; }},
        {"quiet", "", "leave out the result line when the agent ran to its end",
         [&](Value) { command.quiet = true; }},
    };
}

void take_resource(Command& command, const std::vector<std::string>& operands) {
    if (operands.size() != 2 || (operands[0] + operands[1]).find('=') != npos)
        throw UsageError("--config takes a resource and an action, and all parameters from the file");
    if (!command.request.parameters.empty() || !command.request.name.empty())
        throw UsageError(
            "--secret and --name do not go with --config, which gives the parameters and the name");
    command.resource = operands[0];
    command.request.action = operands[1];
}

} // namespace

std::optional<Command> parse_command(std::span<char*> words) {
    Command command;
    const auto parsed = parse_command_line(words, options_for(command), usage, epilogue);
    if (!parsed)
        return std::nullopt;
    const auto& operands = *parsed;
    if (command.request.force && command.request.cascade)
        throw UsageError("choose one of --cascade and --force");
    if (!command.configuration.empty()) {
        take_resource(command, operands);
        return command;
    }
    if (!command.node.empty())
        throw UsageError("--node goes with --config");
    if (operands.empty() || operands[0].find('=') != npos)
        throw UsageError("name an agent and an action, or 'list'");
    if (is_one_of(operands[0], "list ps")) {
        if (operands.size() != 1)
            throw UsageError(fmt::format("'{}' takes no arguments", operands[0]));
        command.kind = operands[0] == "ps" ? Command::Kind::ps : Command::Kind::list;
    } else if (operands[0] == "describe") {
        if (operands.size() != 2 || operands[1].find('=') != npos)
            throw UsageError("'describe' takes one agent");
        command.kind = Command::Kind::describe;
        command.request.agent = operands[1];
    } else if (is_one_of(operands[0], "test guard")) {
        throw UsageError(fmt::format("'{}' must be the first word", operands[0]));
    } else if (const auto meant = near_miss(operands[0], {"list", "describe", "test", "guard"})) {
        throw UsageError(fmt::format("there is no command '{}'; did you mean '{}'?", operands[0], *meant));
    } else if (operands.size() < 2 || operands[1].find('=') != std::string::npos) {
        throw UsageError("an action, such as start, stop or monitor, must follow the agent");
    } else {
        command.request.agent = operands[0];
        command.request.action = operands[1];
        for (std::size_t at = 2; at < operands.size(); ++at)
            assign(command.request.parameters,
                   split_assignment(operands[at], fmt::format("parameter {}", at - 1)));
    }
    return command;
}

} // namespace ocfkit::cli
