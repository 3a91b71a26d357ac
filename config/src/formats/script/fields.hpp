#pragma once

#include <ocfkit/base/text.hpp>

#include <utility>

namespace ocfkit::config::script {

/// The words that one written word becomes.
class Fields {
public:
    /// Without separators, all of it stays one word.
    explicit Fields(std::optional<std::string> separators, bool is_pattern = false)
        : separators_(std::move(separators)), is_pattern_(is_pattern) {}

    void add(std::string_view text, bool is_quoted) {
        has_word_ = has_word_ || is_quoted || !text.empty();
        if (!is_pattern_ || !is_quoted) {
            word_.append(text);
            return;
        }
        for (const char letter : text)
            word_.append(std::string_view("*?[\\").find(letter) != npos ? "\\" : "").push_back(letter);
    }

    /// An expansion's value, which is split unless it is quoted.
    void add_value(std::string_view text, bool is_quoted) {
        while (!is_quoted && separators_ && text.find_first_of(*separators_) != npos) {
            const auto end = text.find_first_of(*separators_);
            add(text.substr(0, end), false);
            end_word();
            text.remove_prefix(end + 1);
        }
        add(text, is_quoted);
    }

    void end_word() {
        if (!separators_)
            word_.push_back(' ');
        else if (std::exchange(has_word_, false))
            words_.push_back(std::exchange(word_, {}));
    }

    std::vector<std::string> words() && {
        end_word();
        return std::move(words_);
    }

    std::string whole() && { return std::move(word_); }

private:
    std::optional<std::string> separators_;
    bool is_pattern_;
    std::vector<std::string> words_;
    std::string word_;
    bool has_word_ = false;
};

} // namespace ocfkit::config::script
