#pragma once

// Statements that are made of words, as crm's and pcs's are.

#include "draft.hpp"

#include <algorithm>

namespace ocfkit::config {

inline constexpr std::size_t longest_word = 64U << 10U;
inline constexpr std::size_t most_words_in_statement = 500'000;

/// A word without its quotes, and with its variables expanded.
struct Word {
    std::string text;
    Span span;
    /// Set if only a run could tell a part of it. `text` then has "${name}" or the like in that place.
    Span unknown;

    [[nodiscard]] bool is_pair() const { return text.find('=') != std::string::npos; }
    [[nodiscard]] std::string_view name() const { return std::string_view(text).substr(0, text.find('=')); }
    [[nodiscard]] std::string_view value() const {
        return is_pair() ? std::string_view(text).substr(text.find('=') + 1) : std::string_view();
    }
    [[nodiscard]] Reference reference() const { return {text, span}; }
    [[nodiscard]] Setting setting() const;
};

/// What a command of pcs or crm does to the configuration.
enum class Effect : std::uint8_t {
    none,
    slight, ///< it switches something on or off
    removal,
    change,
};

/// Appends to a statement. Throws InputError past the limits.
void append_word(std::vector<Word>& words, Word word);

/// How long the line continuation at the start of `text` is: a backslash, perhaps blanks, and a line end.
std::size_t continuation_length(std::string_view text);

/// Takes a statement's words one by one. Values that are not what they should be become parse issues.
class Words {
public:
    /// `words` is not empty.
    Words(std::span<const Word> words, Draft& draft)
        : span(words.front().span.through(words.back().span)), rest_(words), end_(span.end()), draft_(draft),
          has_unknown_(
              std::ranges::any_of(words, [](const Word& word) { return word.unknown.source != nullptr; })) {}

    Span span; ///< what its parse issues show: at first, the whole statement

    [[nodiscard]] bool empty() const { return rest_.empty(); }
    [[nodiscard]] std::span<const Word> rest() const { return rest_; }
    /// The text of a word to come; empty past the end.
    [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const {
        return ahead < rest_.size() ? std::string_view(rest_[ahead].text) : std::string_view();
    }
    /// Whether the next word is one of the space-separated `keywords`, in any letter case.
    [[nodiscard]] bool at(std::string_view keywords) const;
    [[nodiscard]] bool at_pair() const { return !empty() && rest_.front().is_pair(); }
    bool accept(std::string_view keywords);
    /// Throws Refusal, which says that `what` is missing, if there is no word left.
    const Word& take(std::string_view what);
    /// Like `take`, for a word that is neither empty nor NAME=VALUE.
    const Word& take_name(std::string_view what);
    /// Takes the last word, if it is NAME=VALUE with one of these names.
    const Word* take_last(std::string_view names);
    /// Takes NAME=VALUE words for as long as they come.
    std::vector<Setting> take_pairs();
    void expect_end() const;
    /// Throws Refusal at the next word. It is not quoted, for it may be part of a password.
    [[noreturn]] void refuse(const std::string& cause) const;

    /// The resources that the parse issues of this statement concern.
    std::vector<std::string> subjects;
    /// An unknown value is no issue. It is taken in the way that leads to no finding.
    void note_issue(ParseIssue::Kind kind, std::string message);
    std::optional<std::size_t> choice(std::string_view what, std::string_view word, std::string_view choices,
                                      ParseIssue::Kind kind = ParseIssue::Kind::value);
    Role role(std::string_view word);
    int score(std::string_view word);
    bool flag(std::string_view what, std::string_view word);

private:
    [[nodiscard]] bool is_unknown(std::string_view text) const { return has_unknown_ && holds_unknown(text); }

    std::span<const Word> rest_;
    std::uint32_t end_;
    Draft& draft_;
    bool has_unknown_;
};

} // namespace ocfkit::config
