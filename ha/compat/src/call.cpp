#include "call.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

using Value = CallOption::Value;

[[noreturn]] void refuse_option(std::string_view dashes, std::string_view name) {
    throw CallFailure(CallFailure::Code::unsupported,
                      fmt::format("the option {}{} is not supported", dashes, name));
}

} // namespace

Call::Call(std::span<char*> words, std::span<const CallOption> options) : rest_(words), options_(options) {
    while (!rest_.empty()) {
        const std::string_view word = rest_.front();
        rest_ = rest_.subspan(1);
        if (word.starts_with("--"))
            take_long(word.substr(2));
        else if (word.starts_with('-'))
            take_letters(word.substr(1));
        else if (!word.empty())
            throw CallFailure(CallFailure::Code::usage, "a word stands where an option is expected");
    }
}

std::string Call::operator[](const std::string& name) const {
    const auto found = given_.find(name);
    return found == given_.end() ? "" : found->second;
}

void Call::take_long(std::string_view word) {
    const auto equals = word.find('=');
    const auto name = word.substr(0, equals);
    const auto option =
        std::ranges::find_if(options_, [&](const CallOption& known) { return is_one_of(name, known.names); });
    if (option == options_.end())
        refuse_option("--", name);
    take(*option, equals == std::string_view::npos ? std::nullopt : std::optional(word.substr(equals + 1)));
}

void Call::take_letters(std::string_view letters) {
    while (!letters.empty()) {
        const auto letter = letters.substr(0, 1);
        letters.remove_prefix(1);
        const auto option = std::ranges::find_if(options_, [&](const CallOption& known) {
            return known.letters.find(letter) != std::string::npos;
        });
        if (option == options_.end())
            refuse_option("-", letter);
        if (option->value != Value::none && !letters.empty())
            return take(*option, letters);
        take(*option, std::nullopt);
    }
}

void Call::take(const CallOption& option, std::optional<std::string_view> attached) {
    const std::string name(split(option.names).front());
    const bool takes_next =
        !attached && !rest_.empty() &&
        (option.value == Value::needed || (option.value == Value::optional && *rest_.front() != '-'));
    if (takes_next) {
        attached = rest_.front();
        rest_ = rest_.subspan(1);
    }
    if (!attached && option.value == Value::needed)
        throw CallFailure(CallFailure::Code::usage, fmt::format("--{} needs a value", name));
    given_[name] = attached.value_or("");
}

} // namespace ocfkit::ha
