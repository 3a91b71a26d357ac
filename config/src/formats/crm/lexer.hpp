#pragma once

#include "formats/script/text.hpp"

namespace ocfkit::config::crm {

/// Whether the text begins with one of the remarks that crm prints among its output.
bool is_log_line(std::string_view text);

/// Splits crm text into statements.
class Lexer {
public:
    explicit Lexer(const script::Text& text) : whole_(text), text_(text.letters()) {}

    /// False at the end. After the word `xml`, the rest of the statement is one word, as it is written.
    /// Throws Refusal at the end of a line whose quotes are not closed.
    bool read(std::vector<Word>& words);

private:
    /// Passes over blanks, continuations and comments. False at the end of the statement.
    bool find_word(bool is_first);
    void read_word(std::vector<Word>& words);
    Word read_xml();

    const script::Text& whole_;
    std::string_view text_;
    std::size_t at_ = 0;
};

} // namespace ocfkit::config::crm
