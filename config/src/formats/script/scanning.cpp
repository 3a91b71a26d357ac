#include "scanning.hpp"

#include "syntax/expression.hpp"

#include <cctype>

namespace ocfkit::config::script {
namespace {

std::size_t after_quotes(std::string_view text, std::size_t start, bool has_escapes, int depth) {
    const char quote = text[start];
    for (auto at = start + 1; at < text.size();) {
        if (text[at] == quote)
            return at + 1;
        if (quote == '"' && (text[at] == '`' || (text[at] == '$' && text.substr(at + 1, 1) != "'")))
            at = after_part(text, at, depth + 1);
        else
            at += has_escapes && text[at] == '\\' ? 2U : 1U;
    }
    return npos;
}

/// The end of the here-document whose `<<` stands at `at`, if that is one.
std::size_t after_document(std::string_view text, std::size_t at) {
    const auto rest = text.substr(at + 2, 80);
    const auto start = std::min(rest.find_first_not_of("- "), rest.size());
    const auto delimiter =
        without_quotes(rest.substr(start, rest.find_first_of(" \t\r\n);|&", start) - start));
    return name_length(delimiter) == 0 ? at + 2 : find_delimiter(text, next_line(text, at), delimiter);
}

std::size_t after_brackets(std::string_view text, std::size_t start, int depth) {
    const bool is_round = text[start] == '(';
    const bool holds_commands = is_round && (start == 0 || text[start - 1] != '(');
    for (auto at = start + 1; at < text.size();) {
        if (text[at] == (is_round ? ')' : '}'))
            return at + 1;
        if (holds_commands && text[at] == '#' && blanks.find(text[at - 1]) != npos)
            at = text.find('\n', at);
        else if (holds_commands && text.substr(at, 2) == "<<")
            at = after_document(text, at);
        else
            at = !is_round && text[at] == '(' ? at + 1 : after_part(text, at, depth + 1);
    }
    return npos;
}

} // namespace

std::size_t name_length(std::string_view text) {
    std::size_t length = 0;
    while (length < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[length])) != 0 || text[length] == '_'))
        ++length;
    return length > 0 && std::isdigit(static_cast<unsigned char>(text[0])) != 0 ? 0 : length;
}

bool is_assignment(std::string_view written) {
    auto rest = written.substr(name_length(written));
    if (rest.size() == written.size())
        return false;
    if (rest.starts_with('['))
        rest.remove_prefix(rest.find(']') + 1);
    return rest.starts_with('=') || rest.starts_with("+=");
}

std::size_t placeholder_length(std::string_view text) {
    if (!text.starts_with('<') || name_length(text.substr(1, 1)) == 0)
        return 0;
    text = text.substr(0, 60);
    const auto end = text.find_first_of("<>\r\n;|&$\"'=()", 1);
    return end != npos && text[end] == '>' && text[end - 1] != ' ' && text.substr(end - 2, 2) != " 2"
               ? end + 1
               : 0;
}

std::size_t after_part(std::string_view text, std::size_t at, int depth) {
    if (depth > deepest_nesting)
        return npos;
    const char next = at + 1 < text.size() ? text[at + 1] : '\0';
    switch (text[at]) {
    case '\\': return std::min(at + 2, text.size());
    case '\'': return after_quotes(text, at, false, depth);
    case '"':
    case '`': return after_quotes(text, at, true, depth);
    case '(': return after_brackets(text, at, depth);
    case '$':
        if (next == '(' || next == '{')
            return after_brackets(text, at + 1, depth);
        return next == '\'' ? after_quotes(text, at + 1, true, depth) : at + 1;
    default: return at + 1;
    }
}

std::size_t next_line(std::string_view text, std::size_t from) {
    const auto end = text.find('\n', from);
    return end == npos ? text.size() : end + 1;
}

std::size_t find_delimiter(std::string_view text, std::size_t from, std::string_view delimiter) {
    for (auto line = from; line < text.size(); line = next_line(text, line))
        if (trim(text.substr(line, next_line(text, line) - line)) == delimiter)
            return line;
    return npos;
}

std::string unescaped(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto known =
            text[at] == '\\' && at + 1 < text.size() ? std::string_view("nt\\'").find(text[at + 1]) : npos;
        plain += known != npos ? "\n\t\\'"[known] : text[at];
        at += known != npos ? 1 : 0;
    }
    return plain;
}

std::string without_quotes(std::string_view word) {
    std::string bare(word);
    std::erase_if(bare, [](char letter) { return letter == '"' || letter == '\'' || letter == '\\'; });
    return bare;
}

} // namespace ocfkit::config::script
