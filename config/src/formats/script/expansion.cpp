#include "arithmetic.hpp"
#include "fields.hpp"
#include "scanning.hpp"
#include "shell.hpp"
#include "syntax/expression.hpp"

#include <algorithm>
#include <cctype>
#include <fmt/core.h>

namespace ocfkit::config::script {
namespace {

/// The items of "1..9", "01..10..2" or "a..f".
std::vector<std::string> range_items(std::string_view inside) {
    const auto dots = inside.find("..");
    if (dots == npos)
        return {};
    const auto more = std::min(inside.find("..", dots + 2), inside.size());
    const auto from = inside.substr(0, dots);
    const auto to = inside.substr(dots + 2, more - dots - 2);
    const bool has_letters = from.size() == 1 && to.size() == 1 && name_length(from) + name_length(to) == 2;
    const auto first = has_letters ? from[0] : parse_integer(from);
    const auto last = has_letters ? to[0] : parse_integer(to);
    const auto step = more < inside.size() ? parse_integer(inside.substr(more + 2)) : 1;
    if (!first || !last || step.value_or(0) <= 0 ||
        std::max({from.size(), to.size(), inside.size() - more}) > 9)
        return {};
    const bool is_padded = (from.size() > 1 && from[0] == '0') || (to.size() > 1 && to[0] == '0');
    std::vector<std::string> items;
    for (std::int64_t offset = 0; offset <= std::abs(*last - *first) && items.size() <= most_items;
         offset += *step) {
        const auto value = *first + (*last < *first ? -offset : offset);
        items.push_back(has_letters
                            ? std::string(1, static_cast<char>(value))
                            : fmt::format("{:0{}}", value, is_padded ? std::max(from.size(), to.size()) : 1));
    }
    return items;
}

/// What the braces that open at `start` list, and where they end. No items if they are only letters.
std::pair<std::vector<std::string>, std::size_t> brace_items(std::string_view word, std::size_t start) {
    std::vector<std::string> items;
    auto item = start + 1;
    std::size_t open = 0;
    for (auto at = item; at < word.size(); at = after_part(word, at)) {
        if (open == 0 && (word[at] == ',' || word[at] == '}')) {
            items.emplace_back(word.substr(item, at - item));
            item = at + 1;
            if (word[at] == '}')
                return {items.size() > 1 ? items : range_items(items[0]), item};
        }
        open += word[at] == '{' ? 1U : 0U;
        open -= word[at] == '}' ? 1U : 0U;
    }
    return {};
}

void expand_braces(std::string_view word, Span where, std::vector<std::string>& into, int depth = 0) {
    int tries = 0;
    for (std::size_t at = 0; at < word.size() && tries < deepest_nesting; at = after_part(word, at)) {
        if (word[at] != '{')
            continue;
        ++tries;
        const auto [items, end] = brace_items(word, at);
        for (const auto& item : items) {
            if (into.size() == most_items || depth == deepest_nesting ||
                into.size() * word.size() > largest_input)
                throw InputError(where,
                                 fmt::format("braces make more than the limit of {} words", most_items));
            expand_braces(fmt::format("{}{}{}", word.substr(0, at), item, word.substr(end)), where, into,
                          depth + 1);
        }
        if (!items.empty())
            return;
    }
    into.emplace_back(word);
}

std::string placeholder_name(std::string_view written) {
    std::string name(written.substr(1, written.size() - 2));
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
    return name;
}

/// In backquotes, a backslash protects these.
std::string without_escapes(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        at += text[at] == '\\' && text.substr(at + 1, 1).find_first_of("$`\\") == 0 ? 1U : 0U;
        plain += text[at];
    }
    return plain;
}

} // namespace

void Shell::expand_word(std::string_view word, Span where, std::vector<Word>& into) {
    if (!circumstances_.is_written_once)
        spend(word.size() + 16, where);
    if (std::ranges::none_of(word, [](char letter) {
            return letter == '$' || letter == '"' || letter == '\'' || letter == '\\' || letter == '`' ||
                   letter == '{' || letter == '<';
        })) {
        append_word(into, {std::string(word), where});
        return;
    }
    std::vector<std::string> alternatives;
    expand_braces(word, where, alternatives);
    draft_.budget.spend(alternatives.size() - 1, where);
    for (const auto& alternative : alternatives) {
        Fields fields(separators());
        expand(alternative, where, fields, false);
        for (auto& text : std::move(fields).words())
            append_word(into, {std::move(text), where});
    }
}

std::string Shell::expand_whole(std::string_view word, Span where, bool is_pattern) {
    Fields fields(std::nullopt, is_pattern);
    expand(word, where, fields, false);
    return std::move(fields).whole();
}

void Shell::expand(std::string_view text, Span where, Fields& fields, bool is_quoted) {
    while (!text.empty()) {
        auto length = std::min(text.find_first_of(is_quoted ? "$`\\\r" : "$`\\\"'<"), text.size());
        if (length > 0) {
            fields.add(text.substr(0, length), is_quoted);
        } else if (!is_quoted && (text[0] == '\'' || text.starts_with("$'"))) {
            length = std::min(after_part(text, 0), text.size());
            const auto quote = text.substr(0, length).substr(text[0] == '$' ? 2 : 1);
            const auto inside = replace_all(std::string(quote.substr(0, quote.size() - 1)), "\r\n", "\n");
            fields.add(text[0] == '$' ? unescaped(inside) : inside, true);
        } else if (text[0] == '"') {
            length = std::min(after_part(text, 0), text.size());
            if (length == 2)
                fields.add("", true);
            expand(text.substr(1, length - 2), where, fields, true);
        } else if (text[0] == '$' || text[0] == '`') {
            length = expand_dollar(text, where, fields, is_quoted);
        } else if (!is_quoted && text.starts_with("<(")) {
            length = std::min(after_part(text, 1), text.size());
            Text printed;
            printed.append(substitute(text.substr(2, length - 3), where) + "\n", where);
            write_file("/dev/fd/63", printed, false);
            fields.add("/dev/fd/63", true);
        } else if (length = placeholder_length(text); length > 0) {
            fields.add(variables_.given_or_unknown(placeholder_name(text.substr(0, length))), true);
        } else if (length = continuation_length(text); length == 0) {
            const bool escapes =
                text[0] == '\\' && (!is_quoted || text.substr(1, 1).find_first_of("$`\"\\") == 0);
            length = escapes || text.starts_with("\r\n") ? 2 : 1;
            fields.add(text.substr(length - 1, 1), true);
        }
        text.remove_prefix(length);
    }
}

std::size_t Shell::expand_dollar(std::string_view text, Span where, Fields& fields, bool is_quoted) {
    const Replaced deeper(depth_, depth_ + 1);
    if (depth_ > 2 * deepest_nesting)
        throw InputError(
            where, fmt::format("expansions and calls nest deeper than the limit of {}", 2 * deepest_nesting));
    if (text[0] == '$' && !text.starts_with("$(") && !text.starts_with("${")) {
        const auto is_special = text.substr(1, 1).find_first_of("0123456789@*#?$!-") == 0;
        const auto length = is_special ? 1 : name_length(text.substr(1));
        if (length == 0)
            fields.add("$", is_quoted);
        else
            expand_parameter(text.substr(1, length), where, fields, is_quoted);
        return length + 1;
    }
    const auto length = after_part(text, 0);
    if (length == npos) {
        fields.add(unknown_output("", ""), true);
        return text.size();
    }
    if (text[0] == '`') {
        fields.add_value(substitute(without_escapes(text.substr(1, length - 2)), where), is_quoted);
    } else if (const auto inside = text.substr(2, length - 3); text[1] == '{') {
        expand_parameter(inside, where, fields, is_quoted);
    } else if (inside.starts_with('(') && inside.ends_with(')')) {
        const auto number = expand_arithmetic(inside, where);
        fields.add(number ? std::to_string(*number) : unknown_output("expr", inside), true);
    } else {
        fields.add_value(substitute(inside, where), is_quoted);
    }
    return length;
}

std::optional<std::int64_t> Shell::expand_arithmetic(std::string_view expression, Span where) {
    return calculate(expand_whole(expression, where), variables_);
}

std::string Shell::substitute(std::string_view commands, Span where) {
    Text text;
    text.append(trim(commands).starts_with('<') ? fmt::format("cat {}", commands) : commands, where);
    Text printed;
    const Replaced own_output(output_, &printed);
    const Replaced no_file(circumstances_.output_file, std::string());
    const Replaced none_growing(growing_, std::string());
    status_ = in_subshell([&] { return run_nested(std::move(text)); });
    const auto letters = printed.letters();
    return std::string(letters.substr(0, letters.find_last_not_of("\r\n") + 1));
}

/// A backslash that continues a line stays, since shells and crm alike know it.
Text Shell::expand_document(Range body) {
    const auto letters = text_->letters().substr(0, body.end);
    Text document;
    for (auto at = body.start; at < body.end;) {
        const auto special = std::min(letters.find_first_of("$`\\", at), body.end);
        document.append(*text_, at, special);
        if (special == body.end)
            break;
        const auto rest = letters.substr(special);
        if (rest[0] == '\\') {
            const auto kept = special + (rest.substr(1, 1).find_first_of("$`\\") == 0 ? 1 : 0);
            document.append(*text_, kept, kept + 1);
            at = kept + 1;
            continue;
        }
        Fields fields(std::nullopt);
        const auto brackets = rest.starts_with("$'") ? 1 : std::min(after_part(rest, 0), rest.size());
        at = special + expand_dollar(rest, span({special, special + brackets}), fields, true);
        document.append(std::move(fields).whole(), span({special, at}));
    }
    return document;
}

} // namespace ocfkit::config::script
