#include "ha/subcommands.hpp"

#include "common/options.hpp"
#include "common/terminal.hpp"
#include "ha/interruption.hpp"
#include "ha/output.hpp"
#include "ha/text.hpp"

#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/config/read.hpp>
#include <ocfkit/ha/client/client.hpp>
#include <ocfkit/ha/client/json.hpp>
#include <ocfkit/schema/encoding.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <unistd.h>

namespace ocfkit::cli {
namespace {

using ha::client::Client;
using ha::client::Refusal;

constexpr std::string_view dry_run_notice = "Nothing is changed: this is a dry run.\n";

int refuse(const std::vector<Refusal>& refusals) {
    for (const auto& refusal : refusals) {
        if (refusal.kind == Refusal::Kind::node_not_named)
            throw UsageError(refusal.text);
        complain(program, refusal_as_text(refusal));
        if (refusal.kind == Refusal::Kind::invalid_on_this_host)
            return exit_unread;
    }
    return exit_refused;
}

int report_wait(const ha::client::WaitResult& result) {
    if (result.services)
        show(outcomes_as_text(*result.services));
    return result.has_succeeded() ? 0 : refuse(result.refusals);
}

void show_progress(ha::client::ApplyStage stage, const ha::client::ApplyResult& result) {
    show(stage == ha::client::ApplyStage::validated ? result.findings : changes_as_text(result));
}

ha::Command parse_command(const std::string& name, const std::vector<std::string>& operands) {
    using Kind = ha::Command::Kind;
    if (std::ranges::any_of(operands, &std::string::empty))
        throw UsageError("an operand is empty");
    if (name == "arm")
        return {.kind = Kind::arm};
    const auto& first = operands[0];
    if (name == "migrate" || name == "relocate")
        return {.kind = name == "migrate" ? Kind::migrate : Kind::relocate,
                .service = first,
                .node = operands[1]};
    if (name == "confirm-down")
        return {.kind = Kind::confirm_down, .node = first};
    if (name == "disarm") {
        if (!is_one_of(first, "freeze ignore"))
            throw UsageError("disarm takes freeze or ignore");
        return {.kind = first == "freeze" ? Kind::disarm_freeze : Kind::disarm_ignore};
    }
    if (name == "maintenance") {
        if (!is_one_of(first, "on off enable disable"))
            throw UsageError("maintenance takes on or off, and then a node");
        return {.kind = is_one_of(first, "on enable") ? Kind::enter_maintenance : Kind::leave_maintenance,
                .node = operands.size() > 1 ? operands[1] : ""};
    }
    using enum Requested;
    const ByName<Requested> requests{
        {"start", started}, {"stop", stopped}, {"disable", disabled}, {"ignore", ignored}};
    return {.kind = Kind::request, .service = first, .requested = requests.at(name)};
}

/// While the command is in the store, a signal withdraws it. At any other time one ends the process.
ha::client::CommandResult send_interruptibly(Client& client, const ha::Command& command, bool is_dry_run) {
    const std::stop_source source;
    std::optional<Interruption> interruption;
    return client.send(command, {.is_dry_run = is_dry_run, .stop = source.get_token(), .on_submit = [&] {
                                     interruption.emplace(source);
                                 }});
}

} // namespace

int query(const Arguments& arguments) {
    const ha::Validator validator(arguments.settings.profile_folders);
    Client client(arguments.settings.store, validator);
    if (arguments.subcommand == "events") {
        const auto history = client.events();
        show(arguments.json ? ha::client::events_as_json(history) : events_as_text(history));
    } else if (arguments.subcommand == "status") {
        const auto status = client.status();
        show(arguments.json ? status_as_json(status) : status_as_text(status));
    } else {
        const auto explained = client.explain(arguments.operands[0]);
        if (const auto* refusal = std::get_if<Refusal>(&explained))
            return refuse({*refusal});
        show(explanation_as_text(std::get<ha::client::Explanation>(explained)));
    }
    return 0;
}

int apply(const Arguments& arguments) {
    const auto& file = arguments.operands[0];
    const auto source =
        schema::decode(file, file == "-" ? read_stream(STDIN_FILENO, file, config::largest_input)
                                         : read_file(file, config::largest_input));
    const ha::Validator validator(arguments.settings.profile_folders);
    Client client(arguments.settings.store, validator);
    const auto result = client.apply(
        *source,
        {.is_dry_run = arguments.dry_run, .colours_findings = wants_colour(), .on_progress = show_progress});
    if (result.refusal) {
        complain(program, refusal_as_text(*result.refusal) + "; nothing is changed");
        return exit_refused;
    }
    if (result.was_stored_before)
        show(fmt::format("That is configuration {} already.\n", result.version));
    else if (arguments.dry_run)
        show(dry_run_notice);
    else
        show(fmt::format("Configuration {} is stored.\n", result.version));

    if (arguments.waits)
        return result.delay ? refuse({*result.delay}) : report_wait(client.wait_for_configuration());
    if (result.delay && !result.was_stored_before && !arguments.dry_run)
        complain(program, refusal_as_text(*result.delay));
    return 0;
}

int send_command(const Arguments& arguments) {
    auto command = parse_command(arguments.subcommand, arguments.operands);
    command.is_forced = arguments.forces;
    const ha::Validator validator(arguments.settings.profile_folders);
    Client client(arguments.settings.store, validator);
    const auto result = send_interruptibly(client, command, arguments.dry_run);
    if (!result.refusals.empty())
        return refuse(result.refusals);
    for (const auto& effect : result.effects)
        show(line(effect));
    if (arguments.dry_run)
        show(dry_run_notice);
    if (!arguments.waits)
        return 0;
    const auto waited = client.wait_for(result.command);
    if (command.kind == ha::Command::Kind::enter_maintenance && waited.has_succeeded())
        show(line(result.command.node + " runs nothing"));
    return report_wait(waited);
}

} // namespace ocfkit::cli
