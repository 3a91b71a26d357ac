#pragma once

// The text that a script works on. It may be put together from many places, and may have unknown parts.

#include "syntax/words.hpp"

namespace ocfkit::config::script {

/// Letters, each of which can be traced to the input.
class Text {
public:
    Text() = default;
    explicit Text(Span written) { append(written.text(), written); }

    bool is_editable = false; ///< its lines are the input's, so a fix may be written among them

    [[nodiscard]] std::string_view letters() const { return letters_; }
    [[nodiscard]] bool empty() const { return letters_.empty(); }
    /// Where these letters come from. The text is not empty.
    [[nodiscard]] Span span(std::size_t start, std::size_t end) const;

    /// Adds what was made of `origin`. The words that both have are traced one by one.
    void append(std::string_view letters, Span origin);
    void append(const Text& other, std::size_t start = 0, std::size_t end = npos);

private:
    struct Piece {
        std::size_t start;
        Span origin;
        bool is_copy;
    };

    void add(std::string_view letters, Span origin, bool is_copy);
    [[nodiscard]] std::size_t piece_at(std::size_t offset) const;

    std::string letters_;
    std::vector<Piece> pieces_;
};

// An unknown part is a name between two marks. So it passes through variables, files and further shells as
// any text does.
inline constexpr char unknown_start = '\1';
inline constexpr char unknown_end = '\2';

std::string unknown_variable(std::string_view name);
/// What is made of a variable in some way, which `how` tells from other ways.
std::string unknown_variable(std::string_view name, std::string_view how);
std::string unknown_output(std::string_view program, std::string_view arguments);
inline bool has_unknown(std::string_view text) {
    return text.find(unknown_start) != npos;
}
bool is_all_unknown(std::string_view text);
/// The variable or program that the first unknown part comes from.
std::string_view first_unknown(std::string_view text);

/// With each unknown part as "${name}" or "$(program)".
std::string revealed(std::string_view text);
/// Makes words fit for pcs or crm: they are revealed, and the places follow one another.
void reveal(std::vector<Word>& words);
/// Notes the variables that revealed words lack. A password from outside is as good as any.
void note_unknowns(std::span<const Word> words, Draft& draft);

inline constexpr std::string_view no_break_space = "\xC2\xA0";

/// Web pages put no-break spaces among the words of a session.
Text with_plain_spaces(const Text& text);

/// Fills in a template's `{{ name }}`, or else makes it unknown. Its `{% statements %}` are left out.
Text without_template(Text text, Draft& draft);

} // namespace ocfkit::config::script
