#pragma once

// Follows a shell script as far as its text tells what it does. Nothing is ever run.

#include "syntax/words.hpp"

namespace ocfkit::config::script {

struct HereDocument {
    Span body;
    bool expands = false; ///< its delimiter is not quoted
};

/// A construct under which commands may run never, or many times.
struct Obstacle {
    Span span;
    std::string_view what; ///< "a loop"
};

struct Command {
    std::vector<Word> words;         ///< after any assignments
    std::vector<Span> substitutions; ///< the command substitutions anywhere in it
    std::optional<HereDocument> input;
    bool has_other_input = false; ///< from a file or a pipe
    std::optional<Obstacle> obstacle;
    Span span; ///< with its redirections
    bool ends_line = false;
};

/// The shell's variables, and the expansions that begin with '$' or '`'.
class Variables {
public:
    struct Expansion {
        std::size_t length = 0; ///< of its source
        std::optional<std::string> value;
        bool runs_command = false;
    };

    /// Expands what stands at `at`. Throws InputError if it is not closed.
    [[nodiscard]] Expansion expand(const Source& source, std::size_t at, int depth = 0) const;
    void assign(const Word& assignment);
    void forget(std::string_view name) { values_[std::string(name)].reset(); }

private:
    [[nodiscard]] std::optional<std::string> expand_braces(const Source& source, std::size_t start,
                                                           std::size_t end, int depth) const;

    TextMap<std::optional<std::string>> values_; ///< nothing for one whose value is unknown
};

/// How long the variable's name at the start of `text` is.
std::size_t name_length(std::string_view text);
/// The offset after the bracket that closes the one at `at`. Throws InputError if none does.
std::size_t after_brackets(const Source& source, std::size_t at);

/// Whether all of the words are known; else it notes the first that is not. A password from the environment
/// is as good as any, and gets a placeholder.
bool know_all(std::vector<Word>& words, Draft& draft);

using CommandVisitor = std::function<void(const Command&, const Variables&)>;

/// Visits each simple command, in order. Throws InputError for a script that no shell would accept.
void follow(const Source& source, ExpansionBudget& budget, const CommandVisitor& visit);

} // namespace ocfkit::config::script
