#include "common/options.hpp"
#include "common/terminal.hpp"
#include "ha/status.hpp"
#include "ha/verbs.hpp"

#include <ocfkit/base/text.hpp>

namespace ocfkit::cli {
namespace {

int inform(const Invocation& invocation) {
    Connection connection(invocation.settings);
    if (invocation.verb == "events") {
        connection.read();
        const auto history = connection.history();
        show(invocation.json ? events_as_json(history) : events_as_text(history));
        return 0;
    }
    const auto& snapshot = connection.listen();
    if (invocation.verb == "status") {
        show(invocation.json ? status_as_json(cluster_status(snapshot))
                             : status_as_text(cluster_status(snapshot)));
        return 0;
    }
    const auto& service = invocation.operands[0];
    if (const auto fault = unknown_name("service", service, snapshot.service_names()); !fault.empty()) {
        complain(program, fault);
        return exit_refused;
    }
    show(explanation(snapshot, service, connection.history()));
    return 0;
}

int run(std::span<char*> words) {
    auto invocation = read_invocation(words);
    if (!invocation)
        return 0;
    if (invocation->verb == "run") {
        invocation->settings.file = invocation->operands[0];
        return ha::run_daemon(invocation->settings);
    }
    if (is_one_of(invocation->verb, "status explain events"))
        return inform(*invocation);
    if (invocation->verb == "sim")
        return simulate(*invocation);
    return invocation->verb == "apply" ? apply(*invocation) : send_command(*invocation);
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
