#include "common/options.hpp"
#include "common/terminal.hpp"
#include "ha/subcommands.hpp"
#include "ha/text.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/engine.hpp>

#include <algorithm>
#include <array>
#include <csignal>
#include <fmt/core.h>
#include <sys/random.h>

namespace ocfkit::cli {
namespace {

using Kind = ha::Command::Kind;

constexpr Milliseconds least_answer_time{10'000};
constexpr int most_withdrawals = 3;

volatile std::sig_atomic_t is_interrupted = 0;

/// While it lives, a signal only ends the wait, so that no command stays behind for a later master.
class Interruptions {
public:
    Interruptions() {
        for (auto& [number, before] : handlers_)
            if ((before = std::signal(number, [](int) { is_interrupted = 1; })) == SIG_IGN)
                static_cast<void>(std::signal(number, SIG_IGN));
    }
    ~Interruptions() {
        for (const auto& [number, before] : handlers_)
            static_cast<void>(std::signal(number, before));
    }
    Interruptions(const Interruptions&) = delete;
    Interruptions& operator=(const Interruptions&) = delete;

private:
    std::array<std::pair<int, void (*)(int)>, 3> handlers_{
        {{SIGINT, SIG_DFL}, {SIGTERM, SIG_DFL}, {SIGHUP, SIG_DFL}}};
};

std::string new_id() {
    std::uint64_t salt = 0;
    if (::getrandom(&salt, sizeof salt, 0) != sizeof salt)
        throw std::runtime_error("the system gives no random numbers");
    const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
    return fmt::format("{:016x}-{:016x}", now.count(), salt);
}

ha::Command command_for(const std::string& subcommand, const std::vector<std::string>& operands) {
    if (subcommand == "arm")
        return {.kind = Kind::arm};
    const auto& first = operands[0];
    if (subcommand == "migrate" || subcommand == "relocate")
        return {.kind = subcommand == "migrate" ? Kind::migrate : Kind::relocate,
                .service = first,
                .node = operands[1]};
    if (subcommand == "confirm-down")
        return {.kind = Kind::confirm_down, .node = first};
    if (subcommand == "disarm") {
        if (!is_one_of(first, "freeze ignore"))
            throw UsageError("disarm takes freeze or ignore");
        return {.kind = first == "freeze" ? Kind::disarm_freeze : Kind::disarm_ignore};
    }
    if (subcommand == "maintenance") {
        if (!is_one_of(first, "on off enable disable"))
            throw UsageError("maintenance takes on or off, and then a node");
        return {.kind = is_one_of(first, "on enable") ? Kind::enter_maintenance : Kind::leave_maintenance,
                .node = operands.size() > 1 ? operands[1] : ""};
    }
    using enum Requested;
    const ByName<Requested> requests{
        {"start", started}, {"stop", stopped}, {"disable", disabled}, {"ignore", ignored}};
    return {.kind = Kind::request, .service = first, .requested = requests.at(subcommand)};
}

std::string the_one_node(const ClusterSnapshot& snapshot) {
    const auto nodes = snapshot.node_names();
    if (nodes.size() != 1)
        throw UsageError(nodes.empty() ? "name the node" : "name one of the nodes " + enumerate(nodes));
    return nodes[0];
}

/// Empty if only the master can tell whether it will do.
std::string objection(const ClusterSnapshot& snapshot, const ha::Command& command) {
    if (snapshot.stored.version == 0)
        return "no configuration is stored, so no daemon has run on this store";
    if (snapshot.deployment() == nullptr)
        return "";
    if (command.kind == Kind::request || command.kind == Kind::migrate || command.kind == Kind::relocate)
        if (auto fault = unknown_name("service", command.service, snapshot.service_names()); !fault.empty())
            return fault;
    return command.node.empty() ? "" : unknown_name("node", command.node, snapshot.node_names());
}

ha::Answer refusal(std::string reason) {
    return {.lines = {std::move(reason)}};
}

/// One command's way to the master, and its answer's way back.
class PendingCommand {
public:
    PendingCommand(Connection& connection, const ha::Command& command)
        : connection_(connection), snapshot_(connection.snapshot()),
          command_(std::make_shared<const ha::Command>(command)), key_{ha::Key::Kind::command, command.id} {}

    /// Throws StoreError if the command's fate is not known.
    ha::Answer run() {
        const Interruptions interruptions;
        // Long enough for another node to become master.
        const auto limit =
            std::max(least_answer_time, snapshot_.is_alone ? Milliseconds(0) : snapshot_.timing().overdue());
        const auto deadline = Clock::now() + limit;
        do {
            if (!was_stored_)
                submit();
            if (const auto answer = look())
                return *answer;
            connection_.pause();
        } while (Clock::now() < deadline && is_interrupted == 0);
        return withdraw(is_interrupted != 0 ? "interrupted"
                                            : "no master has answered in " + format_duration(limit));
    }

private:
    void submit() {
        const auto receipt = connection_.commit({{{key_, 0}}, {{key_, command_}}});
        was_stored_ = receipt.outcome != ha::CommitOutcome::unknown;
        if (!was_stored_)
            fault_ = receipt.error;
    }

    /// Nothing while the command waits, or the store cannot be read.
    std::optional<ha::Answer> look() {
        try {
            connection_.read();
        } catch (const ha::StoreError& error) {
            fault_ = error.what();
            return std::nullopt;
        }
        const auto& answers = snapshot_.manager_status().answers;
        if (const auto found = std::ranges::find(answers, key_.name, &ha::Answer::id); found != answers.end())
            return *found;
        was_stored_ = was_stored_ || revision() != 0;
        if (was_stored_ && revision() == 0 && !withdrawal_)
            throw ha::StoreError("the master took the command, but its answer is gone; see 'ocf-ha events'");
        return was_stored_ && revision() == 0 ? withdrawal_ : std::nullopt;
    }

    /// The master's commit is guarded by the command too, so only one of the two can happen.
    ha::Answer withdraw(const std::string& why) {
        auto withdrawn = refusal(why + ", so the command is withdrawn");
        for (int tries = 0; tries < most_withdrawals; ++tries) {
            if (const auto answer = look())
                return *answer;
            if (revision() == 0)
                break;
            const auto receipt = connection_.commit({{{key_, revision()}}, {{key_, {}}}});
            if (receipt.outcome == ha::CommitOutcome::committed)
                return withdrawn;
            if (receipt.outcome == ha::CommitOutcome::unknown) {
                withdrawal_ = withdrawn;
                fault_ = receipt.error;
            }
        }
        throw ha::StoreError(fmt::format("{}, and the command may yet be carried out: {}", why, fault_));
    }

    [[nodiscard]] ha::Revision revision() const {
        return entry_of(snapshot_.view.commands, key_.name).revision;
    }

    Connection& connection_;
    const ClusterSnapshot& snapshot_;
    std::shared_ptr<const ha::Command> command_;
    ha::Key key_;
    bool was_stored_ = false;
    std::optional<ha::Answer> withdrawal_; ///< once one may have been stored
    std::string fault_;
};

ha::Answer answer_to(Connection& connection, const ha::Command& command, bool is_dry_run) {
    const auto& snapshot = connection.snapshot();
    if (auto reason = objection(snapshot, command); !reason.empty())
        return refusal(std::move(reason));
    if (snapshot.is_alone && !snapshot.is_locked)
        return refusal("no daemon runs; start one with 'systemctl start ocf-ha', or 'ocf-ha run FILE'");
    if (!is_dry_run)
        return PendingCommand(connection, command).run();
    if (snapshot.deployment() == nullptr)
        throw std::runtime_error("the stored configuration is not valid on this host: " +
                                 snapshot.view.configuration_fault);
    return judge_command(snapshot.manager_status(), scheduler_input_in(snapshot.view), command);
}

bool await_outcome(Connection& connection, const ha::Command& command) {
    const auto& snapshot = connection.listen();
    if (command.kind == Kind::enter_maintenance)
        return await_empty_node(connection, command.node);
    if (command.kind == Kind::leave_maintenance)
        return await_return(connection, command.node);
    if (!await_services(connection, {command.service}))
        return false;
    if (command.kind == Kind::request || service_status(snapshot, command.service).node == command.node)
        return true;
    complain(program, fmt::format("{0} has not moved to {1}; see 'ocf-ha explain {0}'", command.service,
                                  command.node));
    return false;
}

} // namespace

int send_command(const Arguments& arguments) {
    if (std::ranges::any_of(arguments.operands, &std::string::empty))
        throw UsageError("an operand is empty");
    auto command = command_for(arguments.subcommand, arguments.operands);
    command.id = new_id();
    Connection connection(arguments.settings);
    const auto& snapshot = connection.read();
    if (arguments.subcommand == "maintenance" && command.node.empty())
        command.node = the_one_node(snapshot);

    const auto answer = answer_to(connection, command, arguments.dry_run);
    for (const auto& text : answer.lines) {
        if (answer.accepted)
            show(line(text));
        else
            complain(program, text);
    }
    if (!answer.accepted)
        return exit_refused;
    if (arguments.dry_run)
        show("Nothing is changed: this is a dry run.\n");
    return !arguments.waits || await_outcome(connection, command) ? 0 : exit_refused;
}

} // namespace ocfkit::cli
