#include "words.hpp"

#include "vocabulary.hpp"

#include <ocfkit/config/settings.hpp>

#include <fmt/core.h>

namespace ocfkit::config {

Setting Word::setting() const {
    const auto written = span.text();
    // A variable may hold the name too. All of the word then counts as its value.
    auto start = written.find('=') + 1;
    auto end = written.size();
    if (end > start + 1 && (written.back() == '"' || written.back() == '\'') &&
        written.find(written.back(), start + 1) == end - 1 && written[start] == written.back()) {
        ++start;
        --end;
    }
    return {std::string(name()), std::string(value()), span,
            is_pair() ? span_between(*span.source, span.offset + start, span.offset + end) : Span(),
            unknown.source != nullptr};
}

void append_word(std::vector<Word>& words, Word word) {
    if (word.text.size() > longest_word)
        throw InputError(word.span,
                         fmt::format("a word is longer than the limit of {} KiB", longest_word >> 10U));
    if (words.size() == most_words_in_statement)
        throw InputError(word.span, fmt::format("more than the limit of {} words in one statement",
                                                most_words_in_statement));
    words.push_back(std::move(word));
}

std::size_t continuation_length(std::string_view text) {
    if (!text.starts_with('\\'))
        return 0;
    const auto end = text.find_first_not_of(" \t\r", 1);
    return end == std::string_view::npos ? text.size() : text[end] == '\n' ? end + 1 : 0;
}

bool Words::at(std::string_view keywords) const {
    return !empty() && !at_pair() && place_among(peek(), keywords);
}

bool Words::accept(std::string_view keywords) {
    const bool found = at(keywords);
    rest_ = rest_.subspan(found ? 1 : 0);
    return found;
}

const Word& Words::take(std::string_view what) {
    if (empty())
        refuse(fmt::format("expected {}", what));
    return std::exchange(rest_, rest_.subspan(1)).front();
}

const Word& Words::take_name(std::string_view what) {
    if (peek().empty() || at_pair())
        refuse(fmt::format("expected {}", what));
    return take(what);
}

const Word* Words::take_last(std::string_view names) {
    if (empty() || !rest_.back().is_pair() || !place_among(rest_.back().name(), names))
        return nullptr;
    return &std::exchange(rest_, rest_.first(rest_.size() - 1)).back();
}

std::vector<Setting> Words::take_pairs() {
    std::size_t count = 0;
    while (count < rest_.size() && rest_[count].is_pair())
        ++count;
    if (count > most_settings_in_one_place)
        refuse_many_settings(span);
    std::vector<Setting> pairs;
    pairs.reserve(count);
    for (const auto& word : std::exchange(rest_, rest_.subspan(count)).first(count))
        pairs.push_back(word.setting());
    draft_.budget.spend(count, span);
    return pairs;
}

void Words::expect_end() const {
    if (!empty())
        refuse("a word that does not belong here");
}

void Words::refuse(const std::string& cause) const {
    if (empty())
        throw Refusal({span.source, end_, 0}, cause + " at the end of the statement");
    const auto where = rest_.front().span;
    const auto hint = std::min(cause.find("; did you mean"), cause.size());
    throw Refusal(where, fmt::format("{}, at column {}{}", cause.substr(0, hint),
                                     where.source->position_of(where.offset).column, cause.substr(hint)));
}

void Words::note_issue(ParseIssue::Kind kind, std::string message) {
    draft_.note({kind, std::move(message), subjects, span});
}

std::optional<std::size_t> Words::choice(std::string_view what, std::string_view word,
                                         std::string_view choices, ParseIssue::Kind kind) {
    const auto place = place_among(word, choices);
    if (!place && is_unknown(word) && (what == "role" || what == "action"))
        draft_.cluster.gaps.unsettled.insert(draft_.cluster.gaps.unsettled.end(), subjects.begin(),
                                             subjects.end());
    else if (!place && !is_unknown(word))
        note_issue(kind, not_among(what, word, choices));
    return place;
}

Role Words::role(std::string_view word) {
    if (place_among(word, "Master Slave"))
        draft_.cluster.old_role_names = true;
    return role_at(choice("role", word, role_names, ParseIssue::Kind::role).value_or(0));
}

int Words::score(std::string_view word) {
    const auto value = is_unknown(word) ? infinity : parse_score(word);
    if (!value)
        note_issue(ParseIssue::Kind::value, not_a_score(word));
    return value.value_or(0);
}

bool Words::flag(std::string_view what, std::string_view word) {
    const auto value = is_unknown(word) ? true : parse_boolean(word);
    if (!value)
        note_issue(ParseIssue::Kind::value, fmt::format("{} '{}' is not true or false", what, word));
    return value.value_or(false);
}

} // namespace ocfkit::config
