#include "common/options.hpp"
#include "common/terminal.hpp"
#include "run/command.hpp"
#include "run/foreground.hpp"

#include <ocfkit/tools/describe.hpp>
#include <ocfkit/tools/run_report.hpp>

#include <malloc.h>
#include <sysexits.h>

namespace ocfkit::cli {
namespace {

int report(const Command& command, const Result& result, int interrupt = 0) {
    const int status = tools::exit_status(result, interrupt);
    const bool plain_answer = command.request.action == "meta-data" && status == 0;
    if (command.json)
        print(tools::result_as_json(command.request, result, status));
    if (result.status != Status::exited || !(command.json || command.quiet || plain_answer))
        complain(runner_name, tools::result_in_words(command.request, result));
    return status;
}

std::string describe(runtime::Host& host, const Command& command) {
    const auto name = schema::AgentName::parse_with_units(command.request.agent);
    auto agent = name ? host.learn_any(name->text()) : nullptr;
    if (!agent || !agent->metadata)
        agent = host.learn(host.require(command.request.agent), runtime::default_timeout);
    if (!agent->metadata)
        throw runtime::Refusal(Status::not_launched, agent->metadata_fault);
    if (!agent->metadata_fault.empty())
        complain(runner_name, "warning: " + agent->metadata_fault);
    return command.json ? tools::agent_as_json(*agent) : tools::agent_in_words(*agent);
}

/// The answer to a command that runs no action.
std::string answer(const Command& command) {
    if (command.kind == Command::Kind::ps)
        return (command.json ? tools::stacks_as_json
                             : tools::stacks_in_words)(runtime::live_instances(command.settings));
    runtime::Host host(command.settings);
    if (command.kind == Command::Kind::describe)
        return describe(host, command);
    if (command.kind == Command::Kind::list) {
        const auto names = host.installed_agents();
        return command.json ? tools::agents_as_json(names) : join(names, "\n") + (names.empty() ? "" : "\n");
    }
    const auto plan = runtime::make_plan(host, command.request);
    for (const auto& warning : plan.warnings)
        complain(runner_name, "warning: " + plan.secrets.mask(warning));
    return (command.json ? tools::plan_as_json : tools::plan_in_words)(command.request, plan,
                                                                       host.settings());
}

int carry_out(Command command) {
    if (!command.configuration.empty())
        return run_configured(command);
    if (command.kind == Command::Kind::run) {
        Foreground foreground(command.settings);
        const auto result = foreground.run(command.request, !command.json);
        return report(command, result, foreground.interrupt());
    }
    try {
        return print(answer(command)) ? 0 : EX_IOERR;
    } catch (const runtime::Refusal& refusal) {
        if (command.kind == Command::Kind::describe)
            command.request.action = "meta-data";
        return report(command, refusal.result());
    }
}

} // namespace
} // namespace ocfkit::cli

int main(int argc, char** argv) {
    using namespace ocfkit;
    cli::prepare_process();
    ::mallopt(M_ARENA_MAX, 1); // setting up a heap for each thread costs more than it saves in one action
    const std::span words(argv, static_cast<std::size_t>(argc));
    try {
        if (const auto status = cli::guard_if_asked(words))
            return *status;
        if (const auto status = cli::test_if_asked(words))
            return *status;
        auto command = cli::parse_command(words);
        return command ? cli::carry_out(std::move(*command)) : 0;
    } catch (const cli::UsageError& error) {
        cli::complain(cli::runner_name, cli::without_secrets(error.what(), words));
        cli::complain(cli::runner_name, "see 'ocf-run --help'");
        return EX_USAGE;
    } catch (const InputError& error) {
        cli::complain(cli::runner_name, cli::without_secrets(error.what(), words));
        return EX_USAGE;
    } catch (const std::exception& error) {
        cli::complain(cli::runner_name, cli::without_secrets(error.what(), words));
        return to_int(schema::OcfCode::err_generic);
    }
}
