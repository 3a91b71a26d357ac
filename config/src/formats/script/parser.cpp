#include "parser.hpp"

#include "scanning.hpp"
#include "syntax/expression.hpp"

#include <array>
#include <fmt/core.h>

namespace ocfkit::config::script {
namespace {

enum class Letter : std::uint8_t { plain, special, ends_word };

constexpr auto letters_by_kind = [] {
    std::array<Letter, 256> kinds{};
    for (const char letter : std::string_view("\\'\"$`"))
        kinds[static_cast<unsigned char>(letter)] = Letter::special;
    for (const char letter : std::string_view(" \t\r\n;&|()<>"))
        kinds[static_cast<unsigned char>(letter)] = Letter::ends_word;
    return kinds;
}();

Letter kind_of(char letter) {
    return letters_by_kind[static_cast<unsigned char>(letter)];
}

/// A chain or pipeline of one is that one.
Statement simplest(Statement list) {
    list.range = {list.parts.front().range.start, list.parts.back().range.end};
    list.ends_line = list.parts.back().ends_line;
    return list.parts.size() == 1 ? std::move(list.parts.front()) : std::move(list);
}

} // namespace

void Parser::fail(std::size_t at, const std::string& cause) const {
    throw SyntaxError(text_.span(at, at), cause);
}

void Parser::descend() {
    if (++depth_ > deepest_nesting)
        throw InputError(text_.span(at_, at_),
                         fmt::format("commands nest deeper than the limit of {}", deepest_nesting));
}

std::size_t Parser::after(std::size_t at) const {
    const auto end = after_part(letters_, at);
    if (end == npos)
        fail(at, fmt::format("this {} is never closed, or nests deeper than the limit of {}",
                             letters_.substr(at, letters_[at] == '$' ? 2 : 1), deepest_nesting));
    return end;
}

bool Parser::skip(std::string_view signs) {
    const bool found = at(signs);
    at_ += found ? signs.size() : 0;
    return found;
}

void Parser::skip_blanks() {
    while (at_ < letters_.size()) {
        const char letter = letters_[at_];
        if (letter == ' ' || letter == '\t' || letter == '\r') {
            ++at_;
        } else if (letter == '#') {
            at_ = std::min(letters_.find('\n', at_), letters_.size());
        } else if (const auto length = continuation_length(letters_.substr(at_))) {
            if (!stray_blank_ && (at("\\ ") || at("\\\t")))
                stray_blank_ = {at_, at_ + 2};
            at_ += length;
        } else {
            return;
        }
    }
}

void Parser::skip_lines() {
    for (skip_blanks(); skip("\n"); skip_blanks())
        at_ = std::max(at_, std::exchange(after_documents_, 0));
}

void Parser::skip_separators() {
    skip_lines();
    while (!at(";;") && !at(";&") && (skip(";") || (!at("&>") && skip("&"))))
        skip_lines();
}

bool Parser::at_word() const {
    return at_ < letters_.size() && (kind_of(letters_[at_]) != Letter::ends_word || at("<(") || at(">(") ||
                                     placeholder_length(letters_.substr(at_)) != 0);
}

std::string_view Parser::keyword() const {
    auto end = at_;
    while (end < letters_.size() && end - at_ < 10 && kind_of(letters_[end]) != Letter::ends_word)
        ++end;
    return letters_.substr(at_, end - at_);
}

std::string_view Parser::closer() const {
    if (at(")") || at(";;") || at(";&"))
        return letters_.substr(at_, at(")") ? 1 : 2);
    const auto word = keyword();
    return !word.empty() && is_one_of(word, "then elif else fi do done esac }") ? word : std::string_view();
}

bool Parser::accept(std::string_view word) {
    skip_blanks();
    return (word == ")" || keyword() == word) && skip(word);
}

void Parser::expect(std::string_view word, Range opener) {
    if (accept(word))
        return;
    if (const auto other = closer(); !other.empty())
        fail(at_, fmt::format("this '{}' closes nothing", other));
    fail(opener.start, fmt::format("this has no '{}'", word));
}

Range Parser::read_word() {
    const auto start = at_;
    if (at("<(") || at(">("))
        at_ = after(at_ + 1);
    while (at_ < letters_.size()) {
        const char letter = letters_[at_];
        if (kind_of(letter) == Letter::plain) {
            ++at_;
        } else if (const auto length = continuation_length(letters_.substr(at_))) {
            if (at("\\ ") || at("\\\t"))
                break;
            at_ += length;
        } else if (kind_of(letter) == Letter::special ||
                   (letter == '(' && at_ > start &&
                    std::string_view("=@!+*?").find(letters_[at_ - 1]) != npos)) {
            at_ = after(at_);
        } else if (const auto name = placeholder_length(letters_.substr(at_))) {
            at_ += name;
        } else {
            break;
        }
    }
    return {start, at_};
}

Range Parser::read_document(Range delimiter) {
    const auto start = after_documents_ != 0 ? after_documents_ : next_line(letters_, at_);
    const auto end = find_delimiter(
        letters_, start, without_quotes(letters_.substr(delimiter.start, delimiter.end - delimiter.start)));
    if (end == npos)
        fail(delimiter.start, "this here-document is never closed");
    after_documents_ = next_line(letters_, end);
    return {start, end};
}

bool Parser::read_redirection(Statement& statement) {
    using Way = Redirection::Kind;
    if (at_ == letters_.size())
        return false;
    const char first = letters_[at_];
    const auto sign = at_ + (first == '&' || (first >= '0' && first <= '9') ? 1 : 0);
    const auto rest = letters_.substr(sign);
    if ((!rest.starts_with('<') && !rest.starts_with('>')) || rest.substr(1, 1) == "(" ||
        placeholder_length(rest) != 0)
        return false;
    at_ = sign;
    Redirection redirection{skip("<<<")                 ? Way::word
                            : skip("<<-") || skip("<<") ? Way::document
                            : skip(">>")                ? Way::append
                            : at("<")                   ? Way::read
                                                        : Way::write};
    if (at_ == sign && !skip(">&") && !skip("<&") && !skip(">|") && !skip("<>"))
        ++at_;
    skip_blanks();
    if (!at_word())
        return true;
    const auto word = redirection.target = read_word();
    if (redirection.kind == Way::document) {
        redirection.target = read_document(word);
        if (letters_.substr(word.start, word.end - word.start).find_first_of("\"'\\") != npos)
            redirection.kind = Way::quoted_document;
    }
    if (first < '2' || first > '9')
        statement.redirections.push_back(redirection);
    return true;
}

std::optional<Statement> Parser::next() {
    skip_separators();
    if (at_ == letters_.size())
        return std::nullopt;
    if (const auto word = closer(); !word.empty())
        fail(at_, fmt::format("this '{}' closes nothing", word));
    return read_chain();
}

Statement Parser::read_block() {
    Statement block{.kind = Kind::block, .range = {at_, at_}};
    for (skip_separators(); at_ < letters_.size() && closer().empty(); skip_separators())
        block.parts.push_back(read_chain());
    block.range.end = at_;
    return block;
}

Statement Parser::read_chain() {
    Statement chain{.kind = Kind::chain};
    chain.parts.push_back(read_pipeline());
    for (bool is_or = at("||"); skip("&&") || skip("||"); is_or = at("||")) {
        skip_lines();
        chain.parts.emplace_back(read_pipeline()).follows_failure = is_or;
    }
    return simplest(std::move(chain));
}

Statement Parser::read_pipeline() {
    bool is_negated = false;
    while (accept("time") || (keyword() == "!" && (is_negated = !is_negated, skip("!")))) {
    }
    Statement pipeline{.kind = Kind::pipeline};
    pipeline.parts.push_back(read_statement());
    while (!at("||") && (skip("|&") || skip("|"))) {
        skip_lines();
        pipeline.parts.push_back(read_statement());
    }
    auto result = simplest(std::move(pipeline));
    result.is_negated = is_negated;
    return result;
}

Statement Parser::read_statement() {
    descend();
    skip_blanks();
    Statement statement{.range = {at_, at_}};
    if (read_compound(statement)) {
        do {
            statement.range.end = at_;
            skip_blanks();
        } while (read_redirection(statement));
    } else {
        read_command(statement);
    }
    statement.ends_line = at_ == letters_.size() || at("\n");
    --depth_;
    return statement;
}

bool Parser::read_compound(Statement& statement) {
    const Range opener{at_, at_};
    const auto word = keyword();
    if (at("((")) {
        statement.kind = Kind::arithmetic;
        at_ = after(at_);
        statement.words = {{opener.start + 1, at_ - 1}};
    } else if (skip("(") || (word == "{" && skip(word))) {
        statement.kind = word == "{" ? Kind::block : Kind::subshell;
        statement.parts = read_block().parts;
        expect(word == "{" ? "}" : ")", opener);
    } else if (word.empty() || !is_one_of(word, "if for select while until case function [[") ||
               !skip(word)) {
        return false;
    } else if (word == "if") {
        read_condition(statement, opener);
    } else if (word == "for" || word == "select") {
        read_for(statement, opener);
    } else if (word == "case") {
        read_choice(statement, opener);
    } else if (word == "[[") {
        read_test(statement, opener);
    } else if (word == "function") {
        skip_blanks();
        read_function(statement, read_word());
    } else {
        statement.kind = Kind::while_loop;
        statement.parts.emplace_back(read_block()).is_negated = word == "until";
        statement.parts.push_back(read_body(opener));
    }
    return true;
}

void Parser::read_command(Statement& command) {
    stray_blank_.reset();
    for (;; skip_blanks()) {
        const auto start = at_;
        if (read_redirection(command)) {
        } else if (at_word()) {
            command.words.push_back(read_word());
        } else if (!at("(")) {
            break;
        } else if (command.words.size() == 1 &&
                   trim(letters_.substr(at_ + 1, after(at_) - at_ - 2)).empty()) {
            read_function(command, command.words[0]);
            command.range.end = command.parts[0].range.end;
            return;
        } else {
            // No shell takes this, but it is how a command's output reads when it is pasted below it.
            at_ = after(at_);
            command.words.push_back({start, at_});
        }
        command.range.end = at_;
    }
    command.stray_blank = stray_blank_;
}

void Parser::read_function(Statement& function, Range name) {
    function.kind = Kind::function;
    function.words = {name};
    skip_blanks();
    if (at("(") && trim(letters_.substr(at_ + 1, after(at_) - at_ - 2)).empty())
        at_ = after(at_);
    skip_lines();
    function.parts.push_back(read_statement());
}

void Parser::read_condition(Statement& condition, Range opener) {
    condition.kind = Kind::condition;
    condition.parts.push_back(read_block());
    expect("then", opener);
    condition.parts.push_back(read_block());
    if (const auto start = at_; accept("elif")) {
        descend();
        Statement rest{.range = {start, start}};
        read_condition(rest, opener);
        rest.range.end = at_;
        condition.parts.push_back(std::move(rest));
        --depth_;
        return;
    }
    condition.parts.push_back(accept("else") ? read_block() : Statement{.kind = Kind::block});
    expect("fi", opener);
}

Statement Parser::read_body(Range opener) {
    skip_separators();
    const bool has_braces = accept("{");
    if (!has_braces)
        expect("do", opener);
    auto body = read_block();
    expect(has_braces ? "}" : "done", opener);
    return body;
}

void Parser::read_for(Statement& loop, Range opener) {
    skip_blanks();
    loop.kind = at("((") ? Kind::counted : Kind::for_each;
    if (const auto start = at_; loop.kind == Kind::counted) {
        at_ = after(at_);
        loop.words = {{start + 2, std::max(at_ - 2, start + 2)}};
    } else {
        loop.words = {read_word()};
        skip_lines();
        for (const bool has_list = keyword() == "in"; has_list && at_word(); skip_blanks())
            loop.words.push_back(read_word());
    }
    loop.parts.push_back(read_body(opener));
}

void Parser::read_choice(Statement& choice, Range opener) {
    choice.kind = Kind::choice;
    skip_blanks();
    choice.words = {read_word()};
    skip_lines();
    expect("in", opener);
    for (skip_lines(); at_ < letters_.size() && closer().empty(); skip_lines()) {
        std::vector<Range> patterns;
        skip("(");
        do {
            skip_blanks();
            patterns.push_back(read_word());
            skip_blanks();
        } while (skip("|"));
        expect(")", patterns[0]);
        choice.parts.emplace_back(read_block()).words = std::move(patterns);
        if (!skip(";;&") && !skip(";;") && !skip(";&"))
            break;
    }
    expect("esac", opener);
}

void Parser::read_test(Statement& test, Range opener) {
    test.kind = Kind::test;
    for (skip_lines(); at_ < letters_.size() && keyword() != "]]"; skip_lines()) {
        const auto start = at_;
        if (at_word())
            read_word();
        else if (!skip("&&") && !skip("||"))
            ++at_;
        test.words.push_back({start, at_});
    }
    expect("]]", opener);
}

} // namespace ocfkit::config::script
