#include "run/command.hpp"

#include "common/options.hpp"
#include "common/terminal.hpp"
#include "run/foreground.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/tools/agent_test.hpp>

#include <algorithm>

namespace ocfkit::cli {
namespace {

constexpr std::string_view test_usage = R"(Checks an agent: starts, stops and crashes an instance many times.

Usage:
  ocf-run test [OPTIONS] ocf:PROVIDER:TYPE|PATH [NAME=VALUE...]
)";
constexpr std::string_view test_epilogue =
    R"(Exit status: 0 no check failed; 1 one did; 2 the resource could not be stopped; 5 no such agent;
64 wrong usage; 75 the lock stayed busy; 78 the instance is already running; 128+N ended by signal N.
)";

/// The options that mean what they do for one action are collected in `shared`.
std::vector<Option> test_options(tools::TestOptions& test, std::vector<std::string>& shared) {
    using Value = const std::string&;
    const auto passed_on = [&](const std::string& name, std::string_view value_name, std::string_view help) {
        return Option{name, value_name, help, [&shared, name, flag = value_name.empty()](Value text) {
                          shared.push_back("--" + name + (flag ? "" : "=" + text));
                      }};
    };
    return {{"format", "FORMAT", "text (default) or junit, on standard output",
             [&](Value text) {
                 test.junit = text == "junit";
                 if (!test.junit && text != "text")
                     throw UsageError("--format is text or junit, not '" + text + "'");
             }},
            {"junit", "FILE", "also write a JUnit report here", [&](Value text) { test.junit_file = text; }},
            {"strict", "", "count warnings as failures", [&](Value) { test.strict = true; }},
            {"metadata-only", "", "run no action but meta-data", [&](Value) { test.metadata_only = true; }},
            {"rounds", "N", "rounds of parallel starts without the lock (default: 5)",
             [&](Value text) {
                 const auto rounds = parse_integer(text).value_or(-1);
                 if (rounds < 0 || rounds > 1000)
                     throw UsageError("--rounds needs a number from 0 to 1000, not '" + text + "'");
                 test.rounds = static_cast<int>(rounds);
             }},
            {"settle", "DURATION", "a process that lasts this long is a daemon (default: 5s)",
             [&](Value text) {
                 test.settle = parse_duration(text).value_or(Milliseconds(0));
                 if (test.settle.count() <= 0)
                     throw UsageError("--settle needs a duration such as 5s, not '" + text + "'");
             }},
            passed_on("trace", "", "show each action and its shell trace, on standard error"),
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
        else if (option == options.end() && word != "--" && word.find('=') == npos)
            return false; // it may take "test" as its value
    }
    return false;
}

/// The command line of one action on the instance.
Command command_for(std::vector<std::string> words, const std::vector<std::string>& operands) {
    if (operands.size() < 2 || operands[1].find('=') != npos)
        throw UsageError("'test' takes an agent, and then its parameters");
    words.insert(words.end(), {"--", operands[1], "monitor"});
    words.insert(words.end(), operands.begin() + 2, operands.end());
    std::vector<char*> pointers(words.size());
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return parse_command(pointers).value();
}

} // namespace

std::optional<int> test_if_asked(std::span<char*> words) {
    tools::TestOptions test;
    std::vector<std::string> shared{"ocf-run"};
    const auto options = test_options(test, shared);
    if (!first_operand_is_test(words, options))
        return std::nullopt;
    const auto operands = parse_command_line(words, options, test_usage, test_epilogue);
    if (!operands)
        return 0;
    const auto command = command_for(shared, *operands);
    return tools::test_agent(command.request, command.settings, test, block_interrupts(),
                             {print, [](std::string_view line) { complain("ocf-run", line); }});
}

} // namespace ocfkit::cli
