#include "lexer.hpp"

#include <fmt/core.h>

namespace ocfkit::config::crm {
namespace {

bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

bool is_plain(char letter) {
    return !is_blank(letter) && letter != '"' && letter != '\'' && letter != '\\';
}

} // namespace

bool is_log_line(std::string_view text) {
    if (text.starts_with("\x1b[") && text.substr(0, 8).find('m') != std::string_view::npos)
        text.remove_prefix(text.find('m') + 1);
    return text.starts_with("WARNING") || text.starts_with("INFO") || text.starts_with("ERROR:");
}

bool Lexer::read(std::vector<Word>& words) {
    words.clear();
    for (; words.empty() && at_ < text_.size(); ++at_)
        while (find_word(words.empty()))
            if (!words.empty() && words.size() <= 2 && words.back().text == "xml" && text_[at_] == '<')
                words.push_back(read_xml());
            else
                read_word(words);
    script::reveal(words);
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

void Lexer::read_word(std::vector<Word>& words) {
    const auto start = at_;
    Word word;
    char quote = 0;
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
        throw Refusal(whole_.span(start, start), fmt::format("this {} is never closed", quote));
    word.span = whole_.span(start, at_);
    if (!word.text.empty() || text_[start] == '"' || text_[start] == '\'')
        append_word(words, std::move(word));
}

/// Backslashes that continue a line become blanks, so that every offset stays as it is.
Word Lexer::read_xml() {
    const auto start = at_;
    Word word;
    while (at_ < text_.size() && text_[at_] != '\n') {
        const auto length = continuation_length(text_.substr(at_));
        word.text += length != 0 ? ' ' : text_[at_];
        word.text.append(text_.substr(at_ + 1, length != 0 ? length - 1 : 0));
        at_ += std::max<std::size_t>(length, 1);
    }
    word.span = whole_.span(start, start + trim(word.text).size());
    return word;
}

} // namespace ocfkit::config::crm
