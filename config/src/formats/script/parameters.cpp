#include "fields.hpp"
#include "scanning.hpp"
#include "shell.hpp"

#include <algorithm>
#include <cctype>
#include <fnmatch.h>

namespace ocfkit::config::script {
namespace {

using Values = std::vector<std::string>;

/// Each part of a value is tried against a pattern, so a longer one counts as unknown.
constexpr std::size_t longest_matched = 256;

/// ${[#!]NAME[KEY]OPERATION}
struct Parameter {
    char prefix = 0;
    std::string_view name;
    std::string_view key;
    std::string_view operation;

    explicit Parameter(std::string_view text) {
        if (text.size() > 1 && (text[0] == '#' || text[0] == '!')) {
            prefix = text[0];
            text.remove_prefix(1);
        }
        const auto digits = std::min(text.find_first_not_of("0123456789"), text.size());
        name = text.substr(0, std::max<std::size_t>({name_length(text), digits, 1}));
        operation = text.substr(name.size());
        if (const auto end = operation.find(']'); operation.starts_with('[') && end != npos) {
            key = operation.substr(1, end - 1);
            operation.remove_prefix(end + 1);
        }
    }

    [[nodiscard]] bool is_list() const { return name == "@" || name == "*" || key == "@" || key == "*"; }
    /// One of - = ? +, for what depends on whether it is set.
    [[nodiscard]] char alternative() const {
        const auto sign = operation.substr(operation.starts_with(':') ? 1 : 0, 1);
        return sign.find_first_of("-=?+") == 0 ? sign[0] : '\0';
    }
};

bool fits(const std::string& pattern, const std::string& text) {
    return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

std::string trimmed(const std::string& value, const std::string& pattern, bool at_start, bool is_greedy) {
    for (std::size_t count = 0; count <= value.size(); ++count) {
        const auto length = is_greedy ? value.size() - count : count;
        if (fits(pattern, at_start ? value.substr(0, length) : value.substr(value.size() - length)))
            return at_start ? value.substr(length) : value.substr(0, value.size() - length);
    }
    return value;
}

/// `mode` is '/' for every match, '#' and '%' for one at either end, or else for the first.
std::string replaced(const std::string& value, const std::string& pattern, const std::string& by, char mode) {
    if (mode == '#' || mode == '%') {
        const auto rest = trimmed(value, pattern, mode == '#', true);
        return rest == value && !pattern.empty() ? value : mode == '#' ? by + rest : rest + by;
    }
    std::string result;
    for (std::size_t at = 0; at < value.size();) {
        auto rest = trimmed(value.substr(at), pattern, true, true);
        if (rest.size() == value.size() - at) {
            result += value[at++];
            continue;
        }
        result += by;
        if (mode != '/')
            return result + rest;
        at = value.size() - rest.size();
    }
    return result;
}

} // namespace

std::string Shell::separators() const {
    const auto* variable = variables_.find("IFS");
    return variable != nullptr && !variable->values.empty() && !has_unknown(variable->values[0])
               ? variable->values[0]
               : std::string(blanks);
}

std::optional<Values> Shell::special_values(std::string_view name) {
    const auto& arguments = frame_.arguments;
    if (name == "?" && status_.succeeds != Truth::unknown)
        return Values{status_.succeeds == Truth::yes ? "0" : "1"};
    questions_ += name == "?" && status_.is_answer ? 1U : 0U;
    if (arguments && (name == "@" || name == "*"))
        return arguments;
    if (arguments && name == "#")
        return Values{std::to_string(arguments->size())};
    const auto number = static_cast<std::size_t>(std::max<std::int64_t>(parse_integer(name).value_or(0), 0));
    if (number == 0)
        return Values{name == "?" ? unknown_variable(name, std::to_string(repeated_ + tools_.changes()))
                                  : variables_.given_or_unknown(name)};
    if (arguments)
        return number <= arguments->size() ? Values{(*arguments)[number - 1]} : Values();
    const auto* given = variables_.find(std::to_string(number + frame_.shifted));
    return given != nullptr ? std::optional(given->values) : std::nullopt;
}

std::optional<Values> Shell::values_of(std::string_view name, std::string_view key, Span where) {
    if (name_length(name) == 0)
        return special_values(name);
    const bool wants_all = key == "@" || key == "*";
    std::string index = "0";
    if (const auto* array = variables_.find(name); array != nullptr && !key.empty() && !wants_all) {
        const auto count = std::ssize(array->values);
        const auto number = array->has_text_keys ? std::nullopt : expand_arithmetic(key, where);
        index = number ? std::to_string(*number < 0 ? *number + count : *number) : expand_whole(key, where);
        if (const auto* now = variables_.find(name);
            now == nullptr || has_unknown(index) || (!number && !now->has_text_keys))
            return Values{unknown_variable(name, index)};
    }
    const auto* variable = variables_.find(name);
    if (variable == nullptr)
        return name == growing_ ? std::optional(Values()) : std::nullopt;
    questions_ += variable->is_answer ? 1 : 0;
    draft_.budget.spend(variable->values.size() / (wants_all ? 2 : 64), where);
    if (wants_all)
        return variable->values;
    // An unknown item may be any number of them.
    if (variable->is_array && !variable->values.empty() && is_all_unknown(variable->values[0]) &&
        !variable->has_text_keys)
        return Values{unknown_variable(name, index)};
    const auto* value = variable->at(index);
    return value != nullptr ? Values{*value} : Values();
}

std::string Shell::transform(const std::string& value, std::string_view operation, Span where) {
    const auto unknown = [&] {
        return has_unknown(value) ? unknown_variable(first_unknown(value), value + std::string(operation))
                                  : unknown_output("", operation);
    };
    const char sign = operation[0];
    const bool is_double = operation.size() > 1 && operation[1] == sign;
    if (has_unknown(value) || value.size() > longest_matched)
        return unknown();
    if (sign == '^' || sign == ',') {
        auto result = value;
        for (auto& letter :
             std::span(result).first(is_double ? result.size() : std::min<std::size_t>(result.size(), 1)))
            letter = static_cast<char>(sign == '^' ? std::toupper(static_cast<unsigned char>(letter))
                                                   : std::tolower(static_cast<unsigned char>(letter)));
        return result;
    }
    if (sign == '#' || sign == '%') {
        const auto pattern = expand_whole(operation.substr(is_double ? 2 : 1), where, true);
        spend(value.size() * 4, where);
        return has_unknown(pattern) ? unknown() : trimmed(value, pattern, sign == '#', is_double);
    }
    if (sign != '/')
        return unknown();
    const char mode = operation.substr(1, 1).find_first_of("/#%") == 0 ? operation[1] : '\0';
    const auto rest = operation.substr(mode != 0 ? 2 : 1);
    std::size_t end = 0;
    while (end < rest.size() && rest[end] != '/')
        end = std::min(after_part(rest, end), rest.size());
    const auto pattern = expand_whole(rest.substr(0, end), where, true);
    spend(value.size() * value.size(), where);
    return has_unknown(pattern)
               ? unknown()
               : replaced(value, pattern, expand_whole(rest.substr(std::min(end + 1, rest.size())), where),
                          mode);
}

/// OFFSET[:LENGTH], of a list's items or else of a value's letters.
void Shell::take_slice(Values& values, bool is_list, std::string_view bounds, Span where) {
    const auto colon = bounds.find(':');
    const auto offset = expand_arithmetic(bounds.substr(0, colon), where);
    const auto length = colon != npos ? expand_arithmetic(bounds.substr(colon + 1), where) : INT32_MAX;
    if (values.empty())
        return;
    if (!offset || !length ||
        (is_list ? std::ranges::any_of(values, is_all_unknown) && values.size() <= 2
                 : has_unknown(values[0]))) {
        values = {has_unknown(values.back()) ? unknown_variable(first_unknown(values.back()), bounds)
                                             : unknown_output("", bounds)};
        return;
    }
    const auto size = is_list ? std::ssize(values) : std::ssize(values[0]);
    const auto start = std::clamp<std::int64_t>(*offset < 0 ? size + *offset : *offset, 0, size);
    const auto end = std::clamp<std::int64_t>(*length < 0 ? size + *length : start + *length, start, size);
    values = is_list ? Values(values.begin() + start, values.begin() + end)
                     : Values{std::string(values[0].begin() + start, values[0].begin() + end)};
}

/// One that the script never sets has its default, if it is given one. Otherwise it is unknown.
void Shell::expand_parameter(std::string_view inside, Span where, Fields& fields, bool is_quoted) {
    const Parameter parameter(inside);
    const auto& [prefix, name, key, operation] = parameter;
    auto found = values_of(name, key, where);
    if (prefix == '!' && found && parameter.is_list() && variables_.find(name) != nullptr)
        found = std::ranges::any_of(*found, is_all_unknown) && !variables_.find(name)->has_text_keys
                    ? Values{unknown_variable(name, "keys")}
                    : variables_.find(name)->keys;
    else if (prefix == '!' && found && found->size() == 1 && !has_unknown(found->front()))
        found = values_of(found->front(), "", where).value_or(Values{unknown_variable(found->front())});
    const bool is_missing = !found || found->empty() || (operation.starts_with(':') && *found == Values{""});
    if (const char sign = parameter.alternative(); sign != 0 && sign != '?' && is_missing != (sign == '+')) {
        has_used_default_ = has_used_default_ || !found;
        found = {expand_whole(operation.substr(operation.find(sign) + 1), where)};
        if (sign == '=')
            variables_.set(std::string(name), Variable::of(found->front()));
    } else if (sign == '+') {
        found = Values();
    }
    const auto shown =
        name_length(name) > 0
            ? std::string(name)
            : std::to_string(static_cast<std::size_t>(parse_integer(name).value_or(0)) + frame_.shifted);
    auto values = std::move(found).value_or(
        Values{key.empty() || parameter.is_list() ? unknown_variable(shown) : unknown_variable(shown, key)});
    if (prefix == '#') {
        const auto count = parameter.is_list() ? values.size() : values.empty() ? 0 : values[0].size();
        const bool is_unknown =
            std::ranges::any_of(values, parameter.is_list() ? is_all_unknown : has_unknown);
        values = {is_unknown ? unknown_variable(name, "count") : std::to_string(count)};
    } else if (parameter.alternative() == 0 && operation.starts_with(':')) {
        if (name == "@" || name == "*")
            values.insert(values.begin(), unknown_variable("0"));
        take_slice(values, parameter.is_list(), operation.substr(1), where);
    } else if (parameter.alternative() == 0 && !operation.empty()) {
        for (auto& value : values)
            value = transform(value, operation, where);
    }
    if (is_quoted && (!parameter.is_list() || name == "*" || key == "*"))
        values = {join(values, separators().substr(0, 1))};
    for (const auto& value : values) {
        spend(value.size() + (is_quoted ? 0 : value.size() * 3), where);
        if (&value != values.data())
            fields.end_word();
        fields.add_value(value, is_quoted);
    }
}

} // namespace ocfkit::config::script
