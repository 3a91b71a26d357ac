#pragma once

// A shell's grammar. Words stay as they are written, since each run of a command expands them anew.

#include "text.hpp"

namespace ocfkit::config::script {

/// Text that no shell would accept.
class SyntaxError : public InputError {
public:
    using InputError::InputError;
};

/// A stretch of the Text that was parsed.
struct Range {
    std::size_t start = 0;
    std::size_t end = 0;
};

/// Of standard input or output. Those of other files have no bearing.
struct Redirection {
    enum class Kind : std::uint8_t { read, word, document, quoted_document, write, append };

    Kind kind = Kind::read;
    Range target; ///< a word, or a here-document's body
};

struct Statement {
    enum class Kind : std::uint8_t {
        command,    ///< words
        test,       ///< [[ words ]]
        arithmetic, ///< (( word ))
        block,      ///< parts
        subshell,
        chain, ///< parts, joined by && and ||
        pipeline,
        condition, ///< if parts[0] then parts[1] else parts[2]
        choice,    ///< case words[0], with a block for each arm, whose words are its patterns
        for_each,  ///< for words[0] in the other words, which begin with "in" if there is a list
        counted,   ///< for (( words[0] ))
        while_loop,
        function, ///< words[0]() parts[0]
    };

    Kind kind = Kind::command;
    Range range;
    std::vector<Range> words;
    std::vector<Redirection> redirections;
    std::vector<Statement> parts;
    std::optional<Range> stray_blank; ///< a backslash that a blank keeps from continuing its line
    bool is_negated = false;
    bool follows_failure = false; ///< || comes before it
    bool ends_line = false;
};

class Parser {
public:
    explicit Parser(const Text& text) : text_(text), letters_(text.letters()) {}

    /// The next statement of the outermost level. Throws SyntaxError, or InputError past a limit.
    std::optional<Statement> next();

private:
    using Kind = Statement::Kind;

    Statement read_chain();
    Statement read_pipeline();
    Statement read_statement();
    bool read_compound(Statement& statement);
    void read_command(Statement& command);
    void read_condition(Statement& condition, Range opener);
    void read_for(Statement& loop, Range opener);
    void read_choice(Statement& choice, Range opener);
    void read_test(Statement& test, Range opener);
    void read_function(Statement& function, Range name);
    /// Reads statements up to a word or sign that closes something.
    Statement read_block();
    Statement read_body(Range opener);
    bool read_redirection(Statement& statement);
    Range read_document(Range delimiter);
    Range read_word();

    void skip_blanks();
    void skip_lines();
    void skip_separators();
    bool skip(std::string_view signs);
    [[nodiscard]] bool at(std::string_view signs) const { return letters_.substr(at_).starts_with(signs); }
    [[nodiscard]] bool at_word() const;
    /// The next word, if it could be a keyword.
    [[nodiscard]] std::string_view keyword() const;
    [[nodiscard]] std::string_view closer() const;
    bool accept(std::string_view word);
    void expect(std::string_view word, Range opener);
    std::size_t after(std::size_t at) const;
    void descend();
    [[noreturn]] void fail(std::size_t at, const std::string& cause) const;

    const Text& text_;
    std::string_view letters_;
    std::size_t at_ = 0;
    std::size_t after_documents_ = 0; ///< where the next line begins, if this one has here-documents
    std::optional<Range> stray_blank_;
    int depth_ = 0;
};

} // namespace ocfkit::config::script
