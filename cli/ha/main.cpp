#include "common/options.hpp"
#include "common/terminal.hpp"
#include "ha/subcommands.hpp"
#include "ha/text.hpp"

#include <ocfkit/base/text.hpp>

namespace ocfkit::cli {
namespace {

int inform(const Arguments& arguments) {
    Connection connection(arguments.settings);
    if (arguments.subcommand == "events") {
        connection.read();
        const auto history = connection.history();
        show(arguments.json ? events_as_json(history) : events_as_text(history));
        return 0;
    }
    const auto& snapshot = connection.listen();
    if (arguments.subcommand == "status") {
        show(arguments.json ? status_as_json(cluster_status(snapshot))
                            : status_as_text(cluster_status(snapshot)));
        return 0;
    }
    const auto& service = arguments.operands[0];
    if (const auto fault = unknown_name("service", service, snapshot.service_names()); !fault.empty()) {
        complain(program, fault);
        return exit_refused;
    }
    show(explanation(snapshot, service, connection.history()));
    return 0;
}

int run(std::span<char*> words) {
    auto arguments = parse_arguments(words);
    if (!arguments)
        return 0;
    if (arguments->subcommand == "run") {
        arguments->settings.file = arguments->operands[0];
        return ha::run_daemon(arguments->settings);
    }
    if (is_one_of(arguments->subcommand, "status explain events"))
        return inform(*arguments);
    if (arguments->subcommand == "sim")
        return simulate(*arguments);
    return arguments->subcommand == "apply" ? apply(*arguments) : send_command(*arguments);
}

} // namespace
} // namespace ocfkit::cli

int main(int argc, char** argv) {
    using namespace ocfkit::cli;
    prepare_process();
    const std::span words(argv, static_cast<std::size_t>(argc));
    try {
        const auto status = ocfkit::ha::run_stand_in(words);
        return status ? *status : run(words);
    } catch (const UsageError& error) {
        complain(program, error.what());
        complain(program, "see 'ocf-ha --help'");
    } catch (const std::exception& error) {
        complain(program, error.what());
    }
    return exit_unread;
}
