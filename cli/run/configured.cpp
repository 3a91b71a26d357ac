#include "run/configured.hpp"

#include "common/terminal.hpp"
#include "run/sequence.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/lint/policy.hpp>
#include <ocfkit/lint/report.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <sys/utsname.h>
#include <sysexits.h>
#include <unistd.h>

namespace ocfkit::cli {
namespace {

bool is_up_or_down(const Command& command) {
    return is_one_of(command.request.action, "up down");
}

std::string node_for(const Command& command) {
    utsname host{};
    ::uname(&host);
    return command.node.empty() ? host.nodename : command.node;
}

void show_errors(const lint::LintResult& linted) {
    const auto reporter = lint::text_reporter(false);
    for (const auto& finding : linted.findings)
        if (finding.is_open_error())
            write_all(STDERR_FILENO, reporter->add(finding));
}

lint::Plan plan_for(const Command& command, runtime::Host& host) {
    std::vector<config::Loaded> files;
    std::vector<const Source*> sources;
    sources.reserve(command.configuration.size());
    for (const auto& path : command.configuration)
        sources.push_back(files.emplace_back(config::load(path)).source.get());
    const lint::Context context{[&](const std::string& agent) { return host.learn_any(agent); },
                                [&] {
                                    auto names = profiles::catalogued_agents();
                                    std::ranges::move(host.installed_agents(), std::back_inserter(names));
                                    return names;
                                }};
    auto linted = lint::check(sources, context);
    lint::Policy().apply(linted); // the waivers in its own text
    try {
        return {linted, {command.resource, node_for(command), is_up_or_down(command)}};
    } catch (const lint::UnsafeConfiguration&) {
        show_errors(linted);
        throw;
    }
}

int show_plan(const Command& command, const lint::Plan& plan, runtime::Host& host) {
    const auto& action = command.request.action;
    std::vector<Request> requests;
    for (const auto& step : plan.steps()) {
        const auto* forwards = step.promote ? "promote" : "start";
        const auto* backwards = step.promote ? "demote" : "stop";
        if (step.reason != lint::PlannedStep::Reason::dependant)
            requests.push_back(request_for(command, *step.resource,
                                           action == "up"     ? forwards
                                           : action == "down" ? backwards
                                                              : action));
    }
    if (runs_backwards(action))
        std::ranges::reverse(requests);
    std::string text;
    if (requests.size() == 1 && !is_up_or_down(command))
        text = (command.json ? plan_as_json : plan_in_words)(
            requests[0], runtime::make_plan(host, requests[0]), host.settings());
    else if (command.json)
        text = requests_as_json(command, requests);
    else
        for (const auto& request : requests)
            text += printable(fmt::format("{} {} ({})", request.action, request.name, request.agent)) + "\n";
    return print(text) ? 0 : EX_IOERR;
}

int turn_down(const Command& command, const Result& result) {
    const int status = exit_status(result, 0);
    if (command.json)
        print(sequence_as_json(command, {status, result.message}));
    complain(runner_name, result.message);
    return status;
}

} // namespace

int run_configured(const Command& command) {
    runtime::Host host(command.settings);
    try {
        const auto plan = plan_for(command, host);
        if (command.kind == Command::Kind::dry_run)
            return show_plan(command, plan, host);
        const auto outcome = run_sequence(command, plan, host);
        if (command.json && !is_up_or_down(command) && plan.steps().size() == 1 && outcome.steps.size() == 1)
            print(result_as_json(outcome.steps[0].request, outcome.steps[0].result, outcome.exit_status));
        else if (command.json)
            print(sequence_as_json(command, outcome));
        if (!outcome.message.empty())
            complain(runner_name, outcome.message);
        return outcome.exit_status;
    } catch (const lint::UnsafeConfiguration& unsafe) {
        return turn_down(command, {.status = Status::refused,
                                   .message = fmt::format("refused: {}, so nothing was run. 'ocf-lint --fix' "
                                                          "mends many, and a waiver in the file accepts one",
                                                          unsafe.what())});
    } catch (const InputError& error) {
        return turn_down(command, {.message = mask_embedded(error.what())});
    } catch (const runtime::Refusal& refusal) {
        return turn_down(command, {.status = refusal.status,
                                   .code = refusal.code,
                                   .signal = refusal.signal,
                                   .message = refusal.what()});
    }
}

} // namespace ocfkit::cli
