#include "shell.hpp"

#include "syntax/expression.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/text.hpp>

#include <cctype>
#include <fmt/core.h>

namespace ocfkit::config::script {
namespace {

[[noreturn]] void refuse_open(const Source& source, std::size_t at) {
    throw InputError(source.name(), source.line_of(at),
                     fmt::format("this {} is never closed", source.text()[at]));
}

std::size_t after_quotes(const Source& source, std::size_t start) {
    const auto& text = source.text();
    for (auto at = start + 1; at < text.size(); ++at)
        if (text[at] == text[start])
            return at + 1;
        else if (text[at] == '\\' && text[start] != '\'')
            ++at;
    refuse_open(source, start);
}

} // namespace

std::size_t name_length(std::string_view text) {
    std::size_t length = 0;
    while (length < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[length])) != 0 || text[length] == '_'))
        ++length;
    return length > 0 && std::isdigit(static_cast<unsigned char>(text[0])) != 0 ? 0 : length;
}

std::size_t after_brackets(const Source& source, std::size_t at) {
    const auto& text = source.text();
    const auto start = at;
    const char closer = text[start] == '(' ? ')' : '}';
    for (std::size_t open = 0; at < text.size();) {
        const char letter = text[at];
        if (letter == '\'' || letter == '"') {
            at = after_quotes(source, at);
        } else if (letter == '#' && closer == ')' && blanks.find(text[at - 1]) != npos) {
            at = text.find('\n', at);
        } else {
            at += letter == '\\' ? 2 : 1;
            open += letter == text[start] ? 1U : 0U;
            if (letter == closer && --open == 0)
                return at;
        }
    }
    refuse_open(source, start);
}

Variables::Expansion Variables::expand(const Source& source, std::size_t at, int depth) const {
    const auto text = std::string_view(source.text()).substr(at);
    if (depth > deepest_nesting)
        throw InputError(source.name(), source.line_of(at),
                         fmt::format("expansions nest deeper than the limit of {}", deepest_nesting));
    if (text[0] == '`')
        return {after_quotes(source, at) - at, std::nullopt, true};
    if (text.starts_with("$("))
        return {after_brackets(source, at + 1) - at, std::nullopt, true};
    if (text.starts_with("${")) {
        const auto end = after_brackets(source, at + 1);
        return {end - at, expand_braces(source, at + 2, end - 1, depth), true};
    }
    if (const auto length = name_length(text.substr(1))) {
        const auto found = values_.find(text.substr(1, length));
        return {length + 1, found != values_.end() ? found->second : std::nullopt};
    }
    if (text.size() > 1 && std::string_view("0123456789@*#?$!-").find(text[1]) != npos)
        return {2};
    return {1, "$"};
}

/// ${NAME}, and ${NAME:-DEFAULT} with its relatives. One that the script never sets has its default.
std::optional<std::string> Variables::expand_braces(const Source& source, std::size_t start, std::size_t end,
                                                    int depth) const {
    const auto text = std::string_view(source.text()).substr(0, end);
    const auto name = text.substr(start, name_length(text.substr(start)));
    const auto found = values_.find(name);
    auto at = start + name.size();
    if (name.empty() || (found != values_.end() && !found->second))
        return std::nullopt;
    const bool is_set = found != values_.end();
    if (at == end)
        return is_set ? found->second : std::nullopt;
    const bool counts_empty = text[at] == ':';
    at += counts_empty ? 1 : 0;
    if (at == end || std::string_view("-=?").find(text[at]) == npos)
        return std::nullopt;
    if (is_set && (!counts_empty || !found->second->empty()))
        return found->second;
    if (text[at++] == '?')
        return std::nullopt;
    std::string fallback;
    while (at < end && fallback.size() <= longest_word) {
        const auto part = text[at] == '$' || text[at] == '`' ? expand(source, at, depth + 1)
                          : text[at] == '\'' || text[at] == '\\'
                              ? Expansion{1}
                              : Expansion{1, std::string(text[at] == '"' ? 0 : 1, text[at])};
        if (!part.value)
            return std::nullopt;
        fallback += *part.value;
        at += part.length;
    }
    return fallback;
}

void Variables::assign(const Word& assignment) {
    auto name = assignment.name();
    const bool appends = name.ends_with('+');
    name.remove_suffix(appends ? 1 : 0);
    auto& value = values_[std::string(name)];
    if (assignment.unknown || (value && appends && value->size() > longest_word))
        value.reset();
    else if (!appends)
        value = assignment.value();
    else if (value)
        value->append(assignment.value());
}

bool know_all(std::vector<Word>& words, Draft& draft) {
    for (auto& word : words) {
        if (!word.unknown)
            continue;
        const auto written = word.unknown.text();
        const bool is_command = written.starts_with('`') || written.starts_with("$(");
        if (!is_command && word.is_pair() && is_secret_name(word.name())) {
            word.text += secret_mask;
            continue;
        }
        // Only its start is shown: the rest may hold a password.
        const auto shown = written.substr(0, written.find_first_of(" \t\r\n:='"));
        draft.note({ParseIssue::Kind::unfollowed,
                    is_command                 ? "cannot follow a command substitution"
                    : written.starts_with('{') ? "cannot follow a brace expansion"
                                               : "cannot follow a variable whose value only a run could tell",
                    {},
                    {word.unknown.source, word.unknown.offset, static_cast<std::uint32_t>(shown.size())}});
        return false;
    }
    return true;
}

} // namespace ocfkit::config::script
