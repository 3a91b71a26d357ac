#pragma once

#include "shell.hpp"

namespace ocfkit::config::script {

/// What ends a simple command.
enum class Joint : std::uint8_t { end, line, sequence, and_then, or_else, pipe, open, close };

/// Splits a script into simple commands, with quotes removed and variables expanded.
class Lexer {
public:
    Lexer(const Source& source, const Variables& variables, ExpansionBudget& budget)
        : source_(source), text_(source.text()), variables_(variables), budget_(budget) {}

    /// Reads the next command's words, keywords and assignments among them, and its redirections.
    Joint read(Command& command);
    /// The operator that `read` last stopped at.
    [[nodiscard]] Span joint_span() const { return span_between(source_, joint_at_, at_); }

private:
    void skip_blanks();
    std::optional<Joint> read_joint();
    bool read_redirection(Command& command);
    HereDocument find_here_document(const Word& delimiter);
    /// One word, which an unquoted variable can make several, or none.
    void read_word(std::vector<Word>& words, Command& command);
    void read_double_quoted(Word& word, Command& command);
    std::string expand(Word& word, Command& command);
    bool skip(std::string_view letters);

    const Source& source_;
    std::string_view text_;
    const Variables& variables_;
    ExpansionBudget& budget_;
    std::size_t at_ = 0;
    std::size_t joint_at_ = 0;
    std::size_t after_bodies_ = 0; ///< where the next line begins, if this one has here-documents
};

/// Whether the word is written as NAME=VALUE, with NAME a variable's.
bool is_assignment(std::string_view written);

} // namespace ocfkit::config::script
