#include "lexer.hpp"

#include <fmt/core.h>

namespace ocfkit::config::crm {
namespace {

bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

bool is_plain(char letter) {
    return !is_blank(letter) && letter != '"' && letter != '\'' && letter != '\\' && letter != '$' &&
           letter != '`';
}

} // namespace

bool is_log_line(std::string_view text) {
    if (text.starts_with("\x1b[") && text.substr(0, 8).find('m') != std::string_view::npos)
        text.remove_prefix(text.find('m') + 1);
    return text.starts_with("WARNING") || text.starts_with("INFO");
}

bool Lexer::read(std::vector<Word>& words) {
    words.clear();
    for (; words.empty() && at_ < text_.size(); ++at_)
        while (find_word(words.empty()))
            if (!words.empty() && words.size() <= 2 && words.back().text == "xml" && text_[at_] == '<')
                words.push_back(read_xml());
            else
                read_word(words);
    return !words.empty();
}

bool Lexer::find_word(bool is_first) {
    bool continued = false;
    while (at_ < text_.size() && text_[at_] != '\n') {
        if (is_blank(text_[at_])) {
            ++at_;
        } else if (const auto length = continuation_length(text_.substr(at_))) {
            at_ += length;
            continued = true;
        } else if (is_first && is_log_line(text_.substr(at_))) {
            at_ = std::min(text_.find('\n', at_), text_.size());
        } else if (text_[at_] == '#' && (is_first || at_ + 1 == text_.size() || is_blank(text_[at_ + 1]))) {
            // Other words that begin with '#' are node attributes.
            at_ = std::min(text_.find('\n', at_), text_.size());
            at_ += continued && at_ < text_.size() ? 1U : 0U;
        } else {
            return true;
        }
    }
    return false;
}

std::optional<std::string> Lexer::expand(Word& word) {
    const auto rest = text_.substr(at_);
    if (variables_ == nullptr)
        return std::nullopt;
    if (rest.starts_with("\\$") || rest.starts_with("\\`")) {
        at_ += 2;
        return std::string(1, rest[1]);
    }
    if (rest[0] != '$' && rest[0] != '`')
        return std::nullopt;
    auto expansion = variables_->expand(source_, at_);
    const auto where = span_between(source_, at_, std::min(at_ + expansion.length, text_.size()));
    at_ = where.end();
    if (!expansion.value)
        word.unknown = where;
    auto value = std::move(expansion.value).value_or("");
    budget_.spend(value.size() / 16, where);
    return value;
}

void Lexer::read_word(std::vector<Word>& words) {
    const auto start = at_;
    Word word;
    char quote = 0;
    const auto finish = [&] {
        word.span = span_between(source_, start, at_);
        if (!word.text.empty() || word.unknown || word.span.text().find_first_of("\"'") == 0)
            append_word(words, std::exchange(word, {}));
    };
    while (at_ < text_.size() && text_[at_] != '\n' && (quote != 0 || !is_blank(text_[at_]))) {
        const auto rest = text_.substr(at_);
        if (is_plain(rest[0])) {
            std::size_t length = 1;
            while (length < rest.size() && is_plain(rest[length]))
                ++length;
            word.text.append(rest.substr(0, length));
            at_ += length;
        } else if (const auto length = continuation_length(rest)) {
            if (quote == 0)
                break;
            at_ = std::min(text_.find_first_not_of(" \t", at_ + length), text_.size());
        } else if (const auto value = expand(word)) {
            for (const char letter : *value)
                if (quote == 0 && is_blank(letter))
                    finish();
                else
                    word.text += letter;
        } else if (quote != 0 ? rest[0] == quote : rest[0] == '"' || rest[0] == '\'') {
            quote = quote != 0 ? '\0' : rest[0];
            ++at_;
        } else {
            const bool escapes =
                rest[0] == '\\' && (quote == 0 || (quote == '"' && (rest[1] == '"' || rest[1] == '\\')));
            at_ += escapes ? 1 : 0;
            word.text += text_[at_++];
        }
    }
    if (quote != 0)
        throw InputError(source_.name(), source_.line_of(start),
                         fmt::format("this {} is never closed", quote));
    finish();
}

/// Backslashes that continue a line become blanks, so that every offset stays as it is.
Word Lexer::read_xml() {
    const auto start = at_;
    Word word;
    while (at_ < text_.size() && text_[at_] != '\n') {
        const auto length = continuation_length(text_.substr(at_));
        if (variables_ != nullptr && text_[at_] == '$')
            word.unknown = span_between(source_, at_, at_ + 1);
        word.text += length != 0 ? ' ' : text_[at_];
        word.text.append(text_.substr(at_ + 1, length != 0 ? length - 1 : 0));
        at_ += std::max<std::size_t>(length, 1);
    }
    word.span = span_between(source_, start, start + trim(word.text).size());
    return word;
}

} // namespace ocfkit::config::crm
