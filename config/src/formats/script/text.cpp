#include "text.hpp"

#include <ocfkit/base/secrets.hpp>

#include <algorithm>
#include <cctype>
#include <fmt/core.h>

namespace ocfkit::config::script {
namespace {

constexpr char output_sign = '+';
constexpr char variant_sign = '~';
/// How far ahead a word is looked for in what it was made of.
constexpr std::size_t reach = 160;

bool is_name_letter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.' ||
           letter == '-';
}

std::string_view leading_name(std::string_view text) {
    return text.substr(
        0, static_cast<std::size_t>(std::ranges::find_if_not(text, is_name_letter) - text.begin()));
}

/// Where `word` stands by itself, not far from `from`.
std::size_t find_whole(std::string_view text, std::string_view word, std::size_t from) {
    const auto near = text.substr(0, from + reach + word.size());
    for (auto at = near.find(word, from); at != npos; at = near.find(word, at + 1))
        if ((at == 0 || !is_name_letter(text[at - 1]) || at == from) &&
            leading_name(text.substr(at + word.size(), 1)).empty())
            return at;
    return npos;
}

Span part_of(Span whole, std::size_t start, std::size_t end) {
    return span_between(*whole.source, whole.offset + start, whole.offset + end);
}

std::string value_of_template(std::string_view expression, const Draft& draft) {
    if (const auto given = draft.options().values.find(expression); given != draft.options().values.end())
        return given->second;
    const auto name = leading_name(expression);
    return name == expression ? unknown_variable(name)
                              : unknown_variable(name.empty() ? "expression" : name, expression);
}

} // namespace

std::size_t Text::piece_at(std::size_t offset) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(pieces_, offset, {}, &Piece::start) -
                                    pieces_.begin()) -
           1;
}

Span Text::span(std::size_t start, std::size_t end) const {
    start = std::min(start, letters_.size());
    end = std::clamp(end, start, letters_.size());
    const auto& first = pieces_[piece_at(start)];
    const auto& last = pieces_[piece_at(std::max(end, start + 1) - 1)];
    const std::size_t from = first.origin.offset + (first.is_copy ? start - first.start : 0);
    const std::size_t to = last.is_copy ? last.origin.offset + (end - last.start) : last.origin.end();
    return span_between(*first.origin.source, from,
                        last.origin.source == first.origin.source && to >= from ? to : first.origin.end());
}

void Text::add(std::string_view letters, Span origin, bool is_copy) {
    if (letters.empty())
        return;
    pieces_.push_back({letters_.size(), origin, is_copy});
    letters_.append(letters);
}

void Text::append(std::string_view letters, Span origin) {
    const auto written = origin.text();
    if (letters == written) {
        add(letters, origin, true);
        return;
    }
    std::size_t from = 0;
    for (std::size_t at = 0; at < letters.size();) {
        const auto start = std::min(letters.find_first_not_of(blanks, at), letters.size());
        const auto end = std::min(letters.find_first_of(blanks, start), letters.size());
        const auto word = letters.substr(start, end - start);
        add(letters.substr(at, start - at), part_of(origin, from, from), false);
        if (const auto found = word.empty() ? npos : find_whole(written, word, from); found != npos) {
            from = found + word.size();
            add(word, part_of(origin, found, from), true);
        } else {
            // It is taken for the next word there, which may stand for further ones too.
            const auto near = written.substr(0, from + reach);
            const auto next = std::min(near.find_first_not_of(" \t\r\n\\", from), near.size());
            add(word,
                next < near.size()
                    ? part_of(origin, next, std::min(near.find_first_of(blanks, next), near.size()))
                    : origin,
                false);
        }
        at = end;
    }
}

void Text::append(const Text& other, std::size_t start, std::size_t end) {
    end = std::min(end, other.letters_.size());
    is_editable = empty() && other.is_editable;
    while (start < end) {
        const auto at = other.piece_at(start);
        const auto stop = at + 1 < other.pieces_.size() ? std::min(other.pieces_[at + 1].start, end) : end;
        add(other.letters().substr(start, stop - start), other.span(start, stop), other.pieces_[at].is_copy);
        start = stop;
    }
}

std::string unknown_variable(std::string_view name) {
    return fmt::format("{}{}{}", unknown_start, name, unknown_end);
}

std::string unknown_variable(std::string_view name, std::string_view how) {
    return unknown_variable(fmt::format("{}{}{}", name, variant_sign, digest(how).substr(0, 4)));
}

std::string unknown_output(std::string_view program, std::string_view arguments) {
    const auto name =
        fmt::format("{}{}", output_sign, leading_name(program).empty() ? "..." : leading_name(program));
    return arguments.empty() ? unknown_variable(name) : unknown_variable(name, arguments);
}

bool is_all_unknown(std::string_view text) {
    return text.starts_with(unknown_start) && text.find(unknown_end) == text.size() - 1;
}

std::string_view first_unknown(std::string_view text) {
    text.remove_prefix(text.find(unknown_start) + 1);
    return text.substr(0, std::min(text.find(unknown_end), text.find(variant_sign)));
}

std::string revealed(std::string_view text) {
    std::string shown;
    for (auto start = text.find(unknown_start); start != npos; start = text.find(unknown_start)) {
        const auto end = std::min(text.find(unknown_end, start), text.size());
        const auto name = text.substr(start + 1, end - start - 1);
        shown.append(text.substr(0, start))
            .append(name.starts_with(output_sign) ? fmt::format("$({})", name.substr(1))
                                                  : fmt::format("${{{}}}", name));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return shown.append(text);
}

void reveal(std::vector<Word>& words) {
    Span before;
    for (auto& word : words) {
        if (before && (word.span.source != before.source || word.span.offset < before.offset ||
                       word.span.end() < before.end()))
            word.span = before;
        before = word.span;
        if (has_unknown(word.text)) {
            word.unknown = word.span;
            word.text = revealed(word.text);
        }
    }
}

void note_unknowns(std::span<const Word> words, Draft& draft) {
    for (const auto& word : words) {
        if (!word.unknown || (word.is_pair() && is_secret_name(word.name())))
            continue;
        // Only its name is shown: the rest may hold a password.
        auto where = word.span;
        where.length =
            static_cast<std::uint32_t>(std::min(where.text().find_first_of("= \t\r\n"), where.text().size()));
        const std::string_view text = word.text;
        for (auto at = text.find('$'); at != npos && at + 2 < text.size(); at = text.find('$', at + 1)) {
            const auto name = text.substr(at + 2, text.find_first_of("~})", at) - at - 2);
            if (text[at + 1] == '{' || text[at + 1] == '(')
                draft.note_unknown(text[at + 1] == '(' ? fmt::format("({})", name) : std::string(name),
                                   where);
        }
    }
}

Text with_plain_spaces(const Text& text) {
    Text plain;
    std::size_t done = 0;
    for (auto at = text.letters().find(no_break_space); at != npos;
         at = text.letters().find(no_break_space, done)) {
        plain.append(text, done, at);
        done = at + no_break_space.size();
        plain.append(" ", text.span(at, done));
    }
    plain.append(text, done);
    plain.is_editable = text.is_editable && done == 0;
    return plain;
}

Text without_template(Text text, Draft& draft) {
    const auto letters = text.letters();
    Text filled;
    std::size_t done = 0;
    bool has_statements = false;
    for (auto at = letters.find('{'); at != npos; at = letters.find('{', std::max(at + 1, done))) {
        const auto rest = letters.substr(at, 1000);
        if (!rest.starts_with("{{") && !rest.starts_with("{% ") && !rest.starts_with("{%-"))
            continue;
        const auto end = rest.find(rest[1] == '{' ? "}}" : "%}", 2);
        if (end == npos)
            continue;
        const auto where = text.span(at, at + end + 2);
        filled.append(text, done, at);
        done = at + end + 2;
        if (rest[1] == '{')
            filled.append(value_of_template(trim(rest.substr(2, end - 2)), draft), where);
        else if (!std::exchange(has_statements, true))
            draft.note({.kind = ParseIssue::Kind::unfollowed,
                        .message = "cannot follow a template's statements, so each of its lines is read once",
                        .span = {where.source, where.offset, std::min(where.length, 2U)},
                        .is_certain = false});
    }
    if (done == 0)
        return text;
    filled.append(text, done);
    filled.is_editable = false;
    return filled;
}

} // namespace ocfkit::config::script
