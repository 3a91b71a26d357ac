#include "agent_test/shell_errors.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <optional>

namespace ocfkit::tools {
namespace {

/// Only a shell says these after a line number, so they count from any file that the agent loads or runs.
constexpr std::string_view shells_own_words =
    "command not found|unexpected operator|operator expected|expression expected|illegal number|"
    "bad substitution|unbound variable|parameter not set|ambiguous redirect|not a valid identifier|"
    "bad variable name|arithmetic expression|syntax error near|syntax error: \"|syntax error in expression|"
    "operand expected|[: |[[: ";
constexpr std::string_view other_mistakes =
    ": not found|syntax error|test: |usage: |illegal option|invalid option|bad option|bad number|bad trap|"
    "bad fd number|bad array subscript|bad interpreter|not in a function|only be used in a function|"
    "can only `return'|readonly variable|is read only|can't shift|numeric argument required|division by 0|"
    "value too great|not a pid or valid job|arguments must be process|unexpected eof|invalid signal";
/// What a sound agent hears when it asks after a process that has ended, or when a pipe's reader is done.
constexpr std::string_view harmless_words =
    "no such process|/proc/|broken pipe|: i/o error|is not a child of this shell";

bool says_one_of(std::string_view message, std::string_view phrases) {
    return std::ranges::any_of(split(phrases, "|"),
                               [&](std::string_view phrase) { return message.find(phrase) != npos; });
}

/// What follows "SCRIPT: 12: " from dash, or "SCRIPT: line 12: " from bash.
std::optional<std::string_view> after_line_number(std::string_view line) {
    for (auto at = line.find(": "); at != npos;) {
        const auto next = line.find(": ", at + 2);
        auto field = line.substr(at + 2, next - at - 2);
        if (field.starts_with("line "))
            field.remove_prefix(field.find(' ') + 1);
        if (next != npos && parse_integer(field))
            return line.substr(next + 2);
        if (!is_one_of(field, "eval -c trap") && field != "command substitution")
            break;
        at = next;
    }
    return std::nullopt;
}

/// Other programs name a line of their configuration in the same way.
bool is_shell_script(std::string_view speaker, const std::string& agent_path) {
    const auto name = speaker.substr(speaker.rfind('/') + 1);
    return speaker == agent_path || is_one_of(name, "sh dash bash -sh -bash") || name.ends_with(".sh") ||
           name.ends_with("shellfuncs");
}

} // namespace

void note_shell_errors(std::string_view output, const std::string& agent_path, const std::string& action,
                       ShellErrors& errors) {
    constexpr std::size_t most = 100;
    constexpr std::size_t longest = 400;
    for (auto line : split(output, "\n")) {
        if (line.starts_with('+')) // a traced command
            continue;
        if (const auto own = line.find(agent_path + ": "); own != npos) // after output with no line end
            line.remove_prefix(own);
        const auto said = after_line_number(line);
        if (!said || errors.size() >= most)
            continue;
        const auto message = lower(*said);
        const bool is_job_report =
            parse_integer(trim(message).substr(0, trim(message).find(' '))).has_value();
        const bool is_sure = says_one_of(message, shells_own_words);
        if (!is_sure && (is_job_report || says_one_of(message, harmless_words) ||
                         !is_shell_script(line.substr(0, line.find(": ")), agent_path)))
            continue;
        line = line.substr(0, longest);
        if (std::ranges::count(errors, line, &ShellError::line) == 0)
            errors.push_back({action, std::string(line), is_sure || says_one_of(message, other_mistakes)});
    }
}

std::string shell_errors_in_words(ShellErrors errors) {
    constexpr std::size_t most = 3;
    std::ranges::stable_partition(errors, &ShellError::is_mistake);
    std::vector<std::string> pieces;
    for (std::size_t at = 0; at < std::min(errors.size(), most); ++at) {
        const auto& [action, line, is_mistake] = errors[at];
        const bool is_relative = line.find(" ./") != npos || line.find(" ../") != npos;
        pieces.push_back(fmt::format("in {}, the shell said '{}'{}", action, line,
                                     is_relative ? " (an agent does not run in its caller's folder)" : ""));
    }
    if (errors.size() > most)
        pieces.push_back(fmt::format("and {} more", errors.size() - most));
    return join(pieces, "; ");
}

} // namespace ocfkit::tools
