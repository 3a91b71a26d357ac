#include "statements.hpp"

#include <ocfkit/config/tree.hpp>

#include <fmt/core.h>

namespace ocfkit::config::drbd {
namespace {

class Parser {
public:
    Parser(const Source& source, ExpansionBudget& budget)
        : source_(source), text_(source.text()), budget_(budget) {}

    /// Those of a section that `opening` began, or else of the file.
    std::vector<Statement> statements(Span opening, int depth) {
        if (depth > deepest_tree)
            throw InputError(opening, fmt::format("nested deeper than the limit of {}", deepest_tree));
        std::vector<Statement> all;
        while (has_more() && text_[at_] != '}')
            if (auto next = statement(depth); next.key() != "skip")
                all.push_back(std::move(next));
        if (has_more() != static_cast<bool>(opening))
            throw opening ? InputError(opening, "this section is not closed")
                          : InputError(here(), "this '}' closes no section");
        ++at_;
        return all;
    }

private:
    [[nodiscard]] Span here() const { return span_between(source_, at_, at_ + 1); }
    [[nodiscard]] bool is_at_mark() const { return std::string_view("{};").find(text_[at_]) != npos; }

    /// Passes over blanks and comments.
    bool has_more() {
        for (at_ = text_.find_first_not_of(blanks, at_); at_ != npos && text_[at_] == '#';)
            at_ = text_.find_first_not_of(blanks, text_.find_first_of("\r\n", at_));
        at_ = std::min(at_, text_.size());
        return at_ < text_.size();
    }

    std::string word() {
        const auto start = at_;
        if (text_[at_] != '"') {
            at_ = std::min(text_.find_first_of(" \t\r\n{};#\"", at_), text_.size());
            return std::string(text_.substr(start, at_ - start));
        }
        std::string letters;
        for (++at_; at_ < text_.size() && text_[at_] != '"' && text_[at_] != '\n'; ++at_) {
            if (text_[at_] == '\\' && at_ + 1 < text_.size())
                ++at_;
            letters += text_[at_];
        }
        if (at_ == text_.size() || text_[at_++] != '"')
            throw InputError(span_between(source_, start, start + 1), "this quote is not closed on its line");
        return letters;
    }

    Statement statement(int depth) {
        if (is_at_mark())
            throw InputError(here(), fmt::format("no keyword comes before this '{}'", text_[at_]));
        Statement result;
        for (const auto start = at_; has_more() && !is_at_mark();) {
            budget_.spend(3, here());
            result.words.push_back(word());
            result.span = span_between(source_, start, at_);
            if (!result.key_span)
                result.key_span = result.span;
        }
        if (!has_more() || text_[at_] == '}')
            throw InputError(result.span, "this statement does not end in ';'");
        result.is_section = text_[at_++] == '{';
        if (result.is_section && result.key() == "skip")
            skip_section(result.span);
        else if (result.is_section)
            result.children = statements(result.span, depth + 1);
        return result;
    }

    /// It may hold any text whose braces match.
    void skip_section(Span opening) {
        for (std::size_t open = 1; open > 0;) {
            if (!has_more())
                throw InputError(opening, "this section is not closed");
            if (!is_at_mark())
                word();
            else if (const char mark = text_[at_++]; mark != ';')
                open = mark == '{' ? open + 1 : open - 1;
        }
    }

    const Source& source_;
    std::string_view text_;
    ExpansionBudget& budget_;
    std::size_t at_ = 0;
};

} // namespace

std::vector<Statement> parse_statements(const Source& source, ExpansionBudget& budget) {
    return Parser(source, budget).statements({}, 0);
}

} // namespace ocfkit::config::drbd
