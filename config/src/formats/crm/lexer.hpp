#pragma once

#include "formats/script/shell.hpp"

namespace ocfkit::config::crm {

/// Whether the text begins with one of the remarks that crm prints among its output.
bool is_log_line(std::string_view text);

/// Splits crm text into statements.
class Lexer {
public:
    /// With `variables`, the text is a here-document that the shell expands first.
    Lexer(Span text, const script::Variables* variables, ExpansionBudget& budget)
        : source_(*text.source), text_(std::string_view(source_.text()).substr(0, text.end())),
          at_(text.offset), variables_(variables), budget_(budget) {}

    /// False at the end. After the word `xml`, the rest of the statement is one word, as it is written.
    bool read(std::vector<Word>& words);

private:
    /// Passes over blanks, continuations and comments. False at the end of the statement.
    bool find_word(bool is_first);
    void read_word(std::vector<Word>& words);
    Word read_xml();
    /// What the shell makes of the '$', '`' or '\' that comes next.
    std::optional<std::string> expand(Word& word);

    const Source& source_;
    std::string_view text_;
    std::size_t at_;
    const script::Variables* variables_;
    ExpansionBudget& budget_;
};

} // namespace ocfkit::config::crm
