#include "lexer.hpp"

#include <ocfkit/base/text.hpp>

#include <array>

namespace ocfkit::config::script {
namespace {

enum class Letter : std::uint8_t { plain, special, ends_word };

constexpr auto letters_by_kind = [] {
    std::array<Letter, 256> kinds{};
    for (const char letter : std::string_view("\\'\"$`{"))
        kinds[static_cast<unsigned char>(letter)] = Letter::special;
    for (const char letter : std::string_view(" \t\r\n;&|()<>"))
        kinds[static_cast<unsigned char>(letter)] = Letter::ends_word;
    return kinds;
}();

Letter kind_of(char letter) {
    return letters_by_kind[static_cast<unsigned char>(letter)];
}

/// Whether `text` begins with {a,b} or {1..3}.
bool is_brace_expansion(std::string_view text) {
    const auto end = text.find_first_of("{} \t\r\n", 1);
    const auto inside = text.substr(0, end);
    return end != npos && text[end] == '}' && (inside.find(',') != npos || inside.find("..") != npos);
}

} // namespace

bool is_assignment(std::string_view written) {
    const auto length = name_length(written);
    return length > 0 &&
           (written.substr(length).starts_with('=') || written.substr(length).starts_with("+="));
}

bool Lexer::skip(std::string_view letters) {
    const bool found = text_.substr(at_).starts_with(letters);
    at_ += found ? letters.size() : 0;
    return found;
}

void Lexer::skip_blanks() {
    while (at_ < text_.size()) {
        if (text_[at_] == ' ' || text_[at_] == '\t' || text_[at_] == '\r')
            ++at_;
        else if (text_[at_] == '#')
            at_ = std::min(text_.find('\n', at_), text_.size());
        else if (const auto length = continuation_length(text_.substr(at_)))
            at_ += length;
        else
            return;
    }
}

std::optional<Joint> Lexer::read_joint() {
    joint_at_ = at_;
    if (at_ == text_.size())
        return Joint::end;
    if (kind_of(text_[at_]) != Letter::ends_word)
        return std::nullopt;
    if (skip("\n")) {
        at_ = std::max(at_, std::exchange(after_bodies_, 0));
        return Joint::line;
    }
    if (skip("&&"))
        return Joint::and_then;
    if (skip("||"))
        return Joint::or_else;
    if (skip("|&") || skip("|"))
        return Joint::pipe;
    if (skip(";") || (!text_.substr(at_).starts_with("&>") && skip("&")))
        return Joint::sequence;
    if (skip("("))
        return Joint::open;
    return skip(")") ? std::optional(Joint::close) : std::nullopt;
}

Joint Lexer::read(Command& command) {
    command.words.clear();
    command = {std::move(command.words)};
    for (skip_blanks(); true; skip_blanks()) {
        const auto start = at_;
        if (const auto rest = text_.substr(at_);
            rest.starts_with("((") || rest.starts_with("<(") || rest.starts_with(">(")) {
            at_ = after_brackets(source_, rest[0] == '(' ? at_ : at_ + 1);
            const auto whole = span_between(source_, start, at_);
            command.substitutions.push_back(whole);
            append_word(command.words, rest[0] == '(' ? Word{"test", whole} : Word{"", whole, whole});
        } else if (const auto joint = read_joint()) {
            command.ends_line = joint == Joint::line || joint == Joint::end;
            return *joint;
        } else if (!read_redirection(command)) {
            read_word(command.words, command);
        }
        command.span = span_between(source_, command.span ? command.span.offset : start, at_);
    }
}

bool Lexer::read_redirection(Command& command) {
    const auto sign = at_ + (text_[at_] == '&' || (text_[at_] >= '0' && text_[at_] <= '9') ? 1 : 0);
    if (sign == text_.size() || (text_[sign] != '<' && text_[sign] != '>'))
        return false;
    at_ = sign;
    const bool is_here_document = !skip("<<<") && (skip("<<-") || skip("<<"));
    if (at_ == sign && !skip(">>") && !skip(">&") && !skip("<&") && !skip(">|") && !skip("<>"))
        ++at_;
    skip_blanks();
    std::vector<Word> target;
    if (at_ < text_.size() && kind_of(text_[at_]) != Letter::ends_word)
        read_word(target, command);
    if (is_here_document && !target.empty())
        command.input = find_here_document(target.front());
    else if (text_[sign] == '<')
        command.has_other_input = true;
    return true;
}

HereDocument Lexer::find_here_document(const Word& delimiter) {
    const auto next_line = [&](std::size_t from) {
        return std::min(text_.find('\n', from), text_.size() - 1) + 1;
    };
    const auto start = after_bodies_ != 0 ? after_bodies_ : next_line(at_);
    budget_.spend((start - std::min(start, at_)) / 256, delimiter.span);
    auto line = start;
    while (line < text_.size() && trim(text_.substr(line, next_line(line) - line)) != delimiter.text)
        line = next_line(line);
    if (line == text_.size())
        throw InputError(delimiter.span, "this here-document is never closed");
    after_bodies_ = next_line(line);
    return {span_between(source_, start, line), delimiter.span.text() == delimiter.text};
}

std::string Lexer::expand(Word& word, Command& command) {
    auto expansion = variables_.expand(source_, at_);
    const auto where = span_between(source_, at_, at_ + expansion.length);
    at_ += expansion.length;
    if (!expansion.value && !word.unknown)
        word.unknown = where;
    if (!expansion.value && expansion.runs_command)
        command.substitutions.push_back(where);
    auto value = std::move(expansion.value).value_or("");
    budget_.spend(value.size() / 16, where);
    return value;
}

void Lexer::read_double_quoted(Word& word, Command& command) {
    const auto start = at_++;
    while (!skip("\"")) {
        if (at_ == text_.size())
            throw InputError(source_.name(), source_.line_of(start), "this \" is never closed");
        const auto rest = text_.substr(at_);
        if (rest[0] == '$' || rest[0] == '`') {
            word.text += expand(word, command);
        } else if (const auto length = continuation_length(rest)) {
            at_ += length;
        } else {
            const bool escapes = rest[0] == '\\' && std::string_view("$`\"\\").find(rest[1]) != npos;
            at_ += escapes || rest.starts_with("\r\n") ? 1U : 0U;
            word.text += text_[at_++];
        }
    }
}

void Lexer::read_word(std::vector<Word>& words, Command& command) {
    const auto start = at_;
    const auto first = words.size();
    Word word;
    bool quoted = false;
    const auto finish = [&] {
        word.span = span_between(source_, start, at_);
        if (std::exchange(quoted, false) || !word.text.empty() || word.unknown)
            append_word(words, std::exchange(word, {}));
    };
    const auto is_variable_assignment = [&] {
        return is_assignment(text_.substr(start)) &&
               (first == 0 || is_assignment(words[0].span.text()) ||
                is_one_of(words[0].text, "export readonly declare local typeset"));
    };
    while (at_ < text_.size() && kind_of(text_[at_]) != Letter::ends_word) {
        const auto rest = text_.substr(at_);
        if (kind_of(rest[0]) == Letter::plain) {
            std::size_t length = 1;
            while (length < rest.size() && kind_of(rest[length]) == Letter::plain)
                ++length;
            word.text.append(rest.substr(0, length));
            at_ += length;
        } else if (const auto length = continuation_length(rest)) {
            at_ += length;
        } else if (rest[0] == '\\') {
            word.text += rest[1];
            at_ += 2;
        } else if (rest[0] == '\'' || rest.starts_with("$'")) {
            const auto open = rest.find('\'');
            const auto close = rest.find('\'', open + 1);
            if (close == npos)
                throw InputError(source_.name(), source_.line_of(at_), "this ' is never closed");
            const auto inside = rest.substr(open + 1, close - open - 1);
            word.text += replace_all(std::string(inside), "\r\n", "\n");
            if (open > 0 && inside.find('\\') != npos)
                word.unknown = span_between(source_, at_, at_ + close + 1);
            at_ += close + 1;
            quoted = true;
        } else if (rest[0] == '"') {
            read_double_quoted(word, command);
            quoted = true;
        } else if (rest[0] == '{') {
            if (is_brace_expansion(rest) && !is_variable_assignment())
                word.unknown = span_between(source_, at_, at_ + rest.find('}') + 1);
            word.text += text_[at_++];
        } else {
            const bool splits = !is_variable_assignment();
            for (const char letter : expand(word, command))
                if (splits && blanks.find(letter) != npos)
                    finish();
                else
                    word.text += letter;
        }
    }
    if (at_ < text_.size() && text_[at_] == '(' && text_[at_ - 1] == '=') { // an array
        at_ = after_brackets(source_, at_);
        word.unknown = span_between(source_, start, at_);
        command.substitutions.push_back(word.unknown);
    }
    finish();
    for (auto& made : std::span(words).subspan(first))
        made.span = span_between(source_, start, at_);
}

} // namespace ocfkit::config::script
