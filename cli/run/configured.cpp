#include "run/command.hpp"

#include "common/terminal.hpp"
#include "run/foreground.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/lint/report.hpp>
#include <ocfkit/tools/run_report.hpp>

#include <fmt/core.h>
#include <sysexits.h>
#include <unistd.h>

namespace ocfkit::cli {
namespace {

int show_plan(const Command& command, const tools::SequenceRequest& asked, const lint::Plan& plan,
              runtime::Host& host) {
    const auto requests = tools::planned_requests(asked, plan);
    std::string text;
    if (requests.size() == 1 && !asked.is_up_or_down())
        text = (command.json ? tools::plan_as_json : tools::plan_in_words)(
            requests[0], runtime::make_plan(host, requests[0]), host.settings());
    else if (command.json)
        text = tools::requests_as_json(asked, requests);
    else
        for (const auto& request : requests)
            text += printable(fmt::format("{} {} ({})", request.action, request.name, request.agent)) + "\n";
    return print(text) ? 0 : EX_IOERR;
}

int conclude(const Command& command, const tools::SequenceOutcome& outcome, int interrupt,
             bool is_one_action) {
    const int status = tools::exit_status(outcome.deciding, interrupt);
    if (command.json && is_one_action && outcome.steps.size() == 1)
        print(tools::result_as_json(outcome.steps[0].request, outcome.steps[0].result, status));
    else if (command.json)
        print(tools::sequence_as_json({command.request, command.resource}, outcome, interrupt));
    if (!outcome.message.empty())
        complain(runner_name, outcome.message);
    return status;
}

int turn_down(const Command& command, const Result& result) {
    return conclude(command, {result, result.message}, 0, false);
}

int run_plan(const Command& command, const tools::SequenceRequest& asked, const lint::Plan& plan,
             runtime::Host& host) {
    Foreground foreground(command.settings);
    foreground.listen();
    const auto show_step = [&](const tools::SequenceStep& step) {
        if (step.result.status != Status::exited || !(command.json || command.quiet))
            complain(runner_name,
                     step.request.name + ": " + tools::result_in_words(step.request, step.result));
    };
    const auto show_remark = [&](const std::string& text) {
        if (!command.quiet)
            complain(runner_name, text);
    };
    const auto outcome = tools::run_sequence(
        asked, plan, host,
        {.run = [&](const Request& request) { return foreground.run(request, !command.json); },
         .probe = [&](const Request& request) { return foreground.run(request, false); },
         .is_interrupted = [&] { return foreground.interrupt() != 0; },
         .on_step = show_step,
         .on_remark = show_remark});
    return conclude(command, outcome, foreground.interrupt(),
                    !asked.is_up_or_down() && plan.steps().size() == 1);
}

} // namespace

int run_configured(const Command& command) {
    runtime::Host host(command.settings);
    const tools::SequenceRequest asked{command.request, command.resource, command.node};
    const auto reporter = lint::text_reporter(false);
    try {
        const auto plan = tools::plan_sequence(command.configuration, asked, host, [&](const auto& error) {
            write_all(STDERR_FILENO, reporter->add(error));
        });
        return (command.kind == Command::Kind::dry_run ? show_plan : run_plan)(command, asked, plan, host);
    } catch (const lint::UnsafeConfiguration& unsafe) {
        return turn_down(command, {.status = Status::refused,
                                   .message = fmt::format("refused: {}, so nothing was run. 'ocf-lint --fix' "
                                                          "fixes many, and a waiver in the file accepts one",
                                                          unsafe.what())});
    } catch (const InputError& error) {
        return turn_down(command, {.message = mask_embedded(error.what())});
    } catch (const runtime::Refusal& refusal) {
        return turn_down(command, refusal.result());
    }
}

} // namespace ocfkit::cli
