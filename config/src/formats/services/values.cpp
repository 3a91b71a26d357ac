#include "values.hpp"

#include "draft.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/suggest.hpp>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cmath>
#include <fmt/core.h>

namespace ocfkit::config::services {
namespace {

constexpr std::size_t longest_name = 100;
/// The kernel passes no environment variable of more than twice this.
constexpr std::size_t longest_value = 64U << 10U;
constexpr double largest_size = 1e18;

/// Takes a number that is not negative off the start of `text`.
std::optional<double> take_number(std::string_view& text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    text = {end, text.end()};
    return error == std::errc() && std::isfinite(number) && number >= 0 ? std::optional(number)
                                                                        : std::nullopt;
}

std::optional<double> bytes_in(std::string_view unit) {
    if (unit.empty() || unit == "B")
        return 1;
    const auto power = std::string_view("KMGT").find(unit == "kB" ? 'K' : unit[0]);
    unit.remove_prefix(1);
    if (power == std::string_view::npos || !(unit.empty() || is_one_of(unit, "i iB B")))
        return std::nullopt;
    return std::pow(unit == "B" ? 1000.0 : 1024.0, static_cast<double>(power + 1));
}

std::string text_for_agent(const Tree& value) {
    using enum Tree::Kind;
    if (value.kind != text && value.kind != number && value.kind != boolean)
        refuse(value, "a text, a number, true or false");
    if (value.text.find('\0') != std::string::npos)
        refuse(value, "free of NUL characters");
    if (value.text.size() > longest_value)
        refuse(value, fmt::format("no longer than the limit of {} KiB", longest_value >> 10U));
    // The version 9.10 is not 9.1.
    if (const auto written = value.span.text();
        value.kind == number && written.find('.') != std::string::npos)
        return replace_all(std::string(written), "_", "");
    return value.text;
}

} // namespace

void refuse(const Tree& value, std::string_view expectation) {
    throw InputError(value.key_span, fmt::format("'{}' must be {}", value.key, expectation));
}

std::span<const Tree> entries_of(const Tree& table, std::string_view key) {
    const auto* value = table.find(key);
    return value != nullptr ? value->as_table() : std::span<const Tree>();
}

std::span<const Tree> texts_of(const Tree& table, std::string_view key) {
    const auto* value = table.find(key);
    if (value == nullptr)
        return {};
    const auto is_text = [](const Tree& item) { return item.kind == Tree::Kind::text; };
    if (value->kind != Tree::Kind::list || !std::ranges::all_of(value->children, is_text))
        refuse(*value, R"(a list of texts, such as ["a", "b"])");
    return value->children;
}

bool has_control_character(std::string_view text) {
    return std::ranges::any_of(text, [](unsigned char letter) { return letter < ' ' || letter == '\x7f'; });
}

bool is_name(std::string_view text, std::string_view others) {
    const auto is_plain = [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= '0' && letter <= '9') || letter == '_';
    };
    return !text.empty() && text.size() <= longest_name && is_plain(text[0]) &&
           std::ranges::all_of(text, [&](char letter) {
               return is_plain(letter) || others.find(letter) != std::string_view::npos;
           });
}

void check_name(std::string_view name, Span where, std::string_view what, std::string_view others) {
    if (!is_name(name, others))
        throw InputError(where,
                         fmt::format("'{}' cannot be the name of {}: use up to {} of A-Z a-z 0-9 _ {}, "
                                     "and begin with a letter or a digit",
                                     mask_embedded_start(name, longest_name), what, longest_name, others));
}

void read_flag(const Tree& table, std::string_view key, bool& into) {
    const auto* value = table.find(key);
    if (value == nullptr)
        return;
    if (value->kind != Tree::Kind::boolean)
        refuse(*value, "true or false, without quotes");
    into = value->text == "true";
}

void read_count(const Tree& table, std::string_view key, int least, int most, int& into) {
    const auto* value = table.find(key);
    if (value == nullptr)
        return;
    const auto count = parse_integer(value->text);
    if (value->kind != Tree::Kind::number || !count || *count < least || *count > most)
        refuse(*value, fmt::format("a whole number from {} to {}", least, most));
    into = static_cast<int>(*count);
}

void read_number(const Tree& table, std::string_view key, double most, double& into) {
    const auto* value = table.find(key);
    if (value == nullptr)
        return;
    std::string_view text = value->text;
    const auto number = take_number(text);
    if (value->kind != Tree::Kind::number || !number || *number > most)
        refuse(*value, fmt::format("a number from 0 to {}", most));
    into = *number;
}

void read_size(const Tree& table, std::string_view key, double& into) {
    const auto* value = table.find(key);
    if (value == nullptr)
        return;
    std::string_view text = value->text;
    const auto number = take_number(text);
    const auto unit = bytes_in(trim(text));
    if (!number || !unit || *number * *unit > largest_size)
        refuse(*value, R"(a size such as "512MiB" or "4GiB", or a number of bytes)");
    into = *number * *unit;
}

std::size_t choice_of(const Tree& value, std::string_view choices) {
    const auto words = split(choices);
    const auto found = std::ranges::find(words, value.text);
    if (found == words.end())
        refuse(value, "one of " + replace_all(std::string(choices), " ", ", ") +
                          did_you_mean(value.text, {words.begin(), words.end()}));
    return static_cast<std::size_t>(found - words.begin());
}

Milliseconds duration_of(const Tree& value, Milliseconds least, Milliseconds most) {
    const auto duration = parse_duration(value.text);
    if (!duration || *duration < least || *duration > most)
        refuse(value, fmt::format(R"(a duration such as "30s", from {} to {})", format_duration(least),
                                  format_duration(most)));
    return *duration;
}

std::vector<Setting> settings_of(const Tree& table, std::string_view key) {
    std::vector<Setting> settings;
    for (const auto& entry : entries_of(table, key)) {
        if (settings.size() == most_settings_in_one_place)
            refuse_many_settings(entry.key_span);
        // Such a key may be a whole "password=..." in quotes.
        if (!is_name(entry.key, "-."))
            throw InputError(
                entry.key_span,
                fmt::format("a key in '{}' must be up to {} of A-Z a-z 0-9 _ - .", key, longest_name));
        settings.push_back(
            {entry.key, text_for_agent(entry), entry.key_span.through(entry.span), entry.span});
    }
    return settings;
}

std::map<std::string, std::string> by_name(const std::vector<Setting>& settings) {
    std::map<std::string, std::string> values;
    for (const auto& setting : settings)
        values.emplace(setting.name, setting.value);
    return values;
}

const std::string& absolute_path_of(const Tree& value) {
    const auto& path = value.text;
    if (value.kind != Tree::Kind::text || !path.starts_with('/') || path.ends_with('/') ||
        path.size() >= PATH_MAX || has_control_character(path))
        refuse(value, "the absolute path of a file");
    return path;
}

std::vector<Setting> secrets_of(const Tree& table, std::string_view key, std::string_view plain_key) {
    auto secrets = settings_of(table, key);
    const auto* plain = table.find(plain_key);
    for (const auto& entry : entries_of(table, key)) {
        absolute_path_of(entry);
        if (plain != nullptr && plain->find(entry.key) != nullptr)
            throw InputError(entry.key_span,
                             fmt::format("'{}' is in both '{}' and '{}'", entry.key, plain_key, key));
    }
    return secrets;
}

} // namespace ocfkit::config::services
