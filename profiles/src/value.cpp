#include <ocfkit/profiles/value.hpp>

#include "spelling.hpp"

#include <ocfkit/base/duration.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/schema/ocf.hpp>

#include <algorithm>
#include <array>

namespace ocfkit::profiles {
namespace {

struct TypeWords {
    std::string_view name;
    std::string_view expectation;
};

constexpr std::array<TypeWords, 12> type_words{{
    {"string", "text"},
    {"name", "a name"},
    {"boolean", "true or false"},
    {"integer", "a whole number"},
    {"port", "a port from 1 to 65535"},
    {"duration", "a duration such as 30s"},
    {"path", "an absolute path"},
    {"link", "an absolute path"},
    {"device", "an absolute path, or a UUID or label as mount(8) takes them"},
    {"address", "an IP address without a prefix length"},
    {"network", "an IP address with an optional prefix length"},
    {"host", "a host name, address or network"},
}};

Normalised normalise_number(std::string_view text, std::int64_t least, std::int64_t most) {
    const auto number = parse_integer(text);
    return {number ? std::to_string(*number) : std::string(text),
            number && *number >= least && *number <= most};
}

Normalised normalise_host(std::string_view text) {
    for (auto form : {normalise_address(text), normalise_network(text)})
        if (form.valid)
            return form;
    return {lower(text)};
}

} // namespace

std::optional<ValueType> value_type_named(std::string_view name) {
    const auto* found = std::ranges::find(type_words, name, &TypeWords::name);
    if (found == type_words.end())
        return std::nullopt;
    return static_cast<ValueType>(found - type_words.begin());
}

std::string_view name_of(ValueType type) {
    return type_words.at(static_cast<std::size_t>(type)).name;
}

std::string_view expectation(ValueType type) {
    return type_words.at(static_cast<std::size_t>(type)).expectation;
}

bool is_path(ValueType type) {
    return type == ValueType::path || type == ValueType::link || type == ValueType::device;
}

Normalised normalise(ValueType type, std::string_view text) {
    switch (type) {
    case ValueType::string: break;
    case ValueType::name: return {lower(trim(text))};
    case ValueType::boolean:
        return {schema::is_true_for_agents(text) ? "true" : "",
                is_one_of(lower(text), "true false yes no on off 1 0 y n ja")};
    case ValueType::integer: return normalise_number(trim(text), INT64_MIN, INT64_MAX);
    case ValueType::port: return normalise_number(trim(text), 1, 65535);
    case ValueType::duration: {
        const auto duration = parse_duration(text);
        return {duration ? std::to_string(duration->count()) + "ms" : std::string(text),
                duration.has_value()};
    }
    case ValueType::path:
    case ValueType::link: return normalise_path(text);
    case ValueType::device: return normalise_device(text);
    case ValueType::address: return normalise_address(trim(text));
    case ValueType::network: return normalise_network(trim(text));
    case ValueType::host: return normalise_host(trim(text));
    }
    return {std::string(text)};
}

std::optional<std::string> enclosing(ValueType type, std::string_view value) {
    if (is_path(type))
        return enclosing_path(value);
    return type == ValueType::network ? enclosing_network(value) : std::nullopt;
}

} // namespace ocfkit::profiles
