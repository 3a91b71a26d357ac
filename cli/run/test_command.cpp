#include "run/command.hpp"

#include "common/options.hpp"
#include "common/terminal.hpp"
#include "run/foreground.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/tools/agent_test.hpp>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <fcntl.h>
#include <sysexits.h>
#include <thread>
#include <unistd.h>

namespace ocfkit::cli {
namespace {

constexpr std::string_view test_usage =
    R"(Checks an agent's metadata, then starts and stops the instance several times.

Usage:
  ocf-run test [OPTIONS] ocf:PROVIDER:TYPE [NAME=VALUE...]
)";

constexpr std::string_view test_epilogue =
    R"(Exit status: 0 no check failed; 1 one did; 2 the resource could not be stopped; 5 no such agent;
64 wrong usage; 75 the lock stayed busy; 78 the instance is already running; 128+N ended by signal N.
)";

constexpr int check_failed = 1;
constexpr int left_running = 2;
constexpr int most_rounds = 1000;

struct Choices {
    std::vector<std::string> for_actions{"ocf-run"}; ///< options that mean what they do for one action
    std::string junit_file;
    bool junit = false;
    bool strict = false;
    tools::TestScope scope;
};

std::vector<Option> test_options(Choices& choices) {
    using Value = const std::string&;
    const auto passed_on = [&](const std::string& name, std::string_view value_name, std::string_view help) {
        return Option{name, value_name, help, [&choices, name, flag = value_name.empty()](Value text) {
                          choices.for_actions.push_back("--" + name + (flag ? "" : "=" + text));
                      }};
    };
    return {{"format", "FORMAT", "text (default) or junit, on standard output",
             [&](Value text) {
                 if (!is_one_of(text, "text junit"))
                     throw UsageError("--format is text or junit, not '" + text + "'");
                 choices.junit = text == "junit";
             }},
            {"junit", "FILE", "also write a JUnit report to this file",
             [&](Value text) { choices.junit_file = text; }},
            {"strict", "", "count warnings as failures", [&](Value) { choices.strict = true; }},
            {"metadata-only", "", "run no action but meta-data",
             [&](Value) { choices.scope.metadata_only = true; }},
            {"rounds", "N", "rounds of parallel starts without the lock (default: 5)",
             [&](Value text) {
                 const auto rounds = parse_integer(text).value_or(-1);
                 if (rounds < 0 || rounds > most_rounds)
                     throw UsageError("--rounds needs a number from 0 to 1000, not '" + text + "'");
                 choices.scope.rounds = static_cast<int>(rounds);
             }},
            passed_on("timeout", "DURATION", "the limit of each action (default: what the agent advises)"),
            passed_on("name", "ID", "the instance name (default: made from its identity)"),
            passed_on("secret", "NAME=FILE", "read a parameter from a file, and mask it"),
            passed_on("meta", "NAME=VALUE", "set a meta-attribute, such as clone-max"),
            passed_on("wait", "DURATION", "wait this long for the lock (default: 10min)"),
            passed_on("no-wait", "", "exit 75 at once if the lock is busy"),
            passed_on("profiles", "DIR", "read site overlays from this folder"),
            passed_on("allow-unknown", "", "pass on a parameter that looks misspelt")};
}

bool first_operand_is_test(std::span<char*> words, const std::vector<Option>& options) {
    for (std::size_t at = 1; at < words.size(); ++at) {
        const std::string_view word = words[at];
        if (!word.starts_with("--"))
            return word == "test";
        const auto option = std::ranges::find(options, word.substr(2), &Option::name);
        if (option != options.end() && !option->value_name.empty())
            ++at;
        else if (option == options.end() && word != "--" && word.find('=') == std::string_view::npos)
            return false; // it may take "test" as its value
    }
    return false;
}

/// The command line of one action on the instance.
Command command_for(std::vector<std::string> words, const std::vector<std::string>& operands) {
    if (operands.size() < 2 || operands[1].find('=') != std::string::npos)
        throw UsageError("'test' takes an agent, and then its parameters");
    if (operands[1].find(':') == std::string::npos)
        throw UsageError("'" + operands[1] + "' is not an agent name: write ocf:PROVIDER:TYPE");
    words.insert(words.end(), {"--", operands[1], "monitor"});
    words.insert(words.end(), operands.begin() + 2, operands.end());
    std::vector<char*> pointers(words.size());
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return parse_command(pointers).value();
}

int status_for(const tools::Abandoned& abandoned, int interrupt) {
    using enum tools::Abandoned::Cause;
    switch (abandoned.cause) {
    case interrupted: return 128 + interrupt;
    case busy: return EX_TEMPFAIL;
    case invalid: return EX_USAGE;
    case refused: return EX_CONFIG;
    case not_launched: return abandoned.code;
    case no_scratch_folder: return EX_IOERR;
    case internal: break;
    }
    return EX_SOFTWARE;
}

int test(const Command& command, const Choices& choices) {
    // The first signal cancels the checks. Later ones stay blocked, so that the resource is stopped.
    const std::stop_source stop;
    const auto interrupt = std::make_shared<std::atomic<int>>(0);
    std::thread([stop, interrupt, signals = block_interrupts()] {
        int signal = 0;
        ::sigwait(&signals, &signal);
        *interrupt = signal;
        stop.request_stop();
    }).detach();
    tools::Subject subject(command.request, command.settings, stop.get_token());
    Descriptor junit_file;
    if (!choices.junit_file.empty()) {
        junit_file.reset(::open(choices.junit_file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
        if (const int error = errno; !junit_file)
            throw InputError(choices.junit_file, 0, "cannot be written: " + error_text(error));
    }
    [[maybe_unused]] const int moved = ::chdir("/"); // or we may keep busy the mount under test

    tools::TestReport report{.agent = command.request.agent, .strict = choices.strict};
    if (!choices.junit)
        report.on_check = [](const tools::Check& check) { print(check_in_words(check)); };
    const auto cut_short = run_checks(subject, choices.scope, report);
    if (cut_short) {
        report.abandoned = cut_short->what();
        if (cut_short->cause == tools::Abandoned::Cause::interrupted)
            report.abandoned += " by signal " + std::to_string(*interrupt);
        complain("ocf-run", report.abandoned + (subject.may_be_running ? "; stopping the resource" : ""));
    }
    const bool stopped = leave_stopped(subject, report);
    if (!stopped)
        complain("ocf-run", report.checks.back().detail);

    bool written = print(choices.junit ? report_as_junit(report) : summary_in_words(report));
    if (junit_file && !write_all(junit_file.get(), report_as_junit(report)))
        written = false;
    if (!written)
        complain("ocf-run", "the report could not be written");
    if (!stopped)
        return left_running;
    if (cut_short)
        return status_for(*cut_short, *interrupt);
    return report.count(tools::Verdict::fail) > 0 ? check_failed : written ? 0 : EX_IOERR;
}

} // namespace

std::optional<int> test_if_asked(std::span<char*> words) {
    Choices choices;
    const auto options = test_options(choices);
    if (!first_operand_is_test(words, options))
        return std::nullopt;
    const auto operands = parse_command_line(words, options, test_usage, test_epilogue);
    return operands ? test(command_for(choices.for_actions, *operands), choices) : 0;
}

} // namespace ocfkit::cli
