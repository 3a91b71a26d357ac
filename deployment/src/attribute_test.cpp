#include <ocfkit/deployment/attribute_test.hpp>

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace ocfkit {
namespace {

/// In the order of `Relation`.
constexpr std::array<std::string_view, 6> relation_signs{"=", "!=", "<", "<=", ">", ">="};

std::optional<double> number_in(std::string_view text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() && !std::isnan(number) ? std::optional(number)
                                                                            : std::nullopt;
}

} // namespace

bool AttributeTest::is_met_by(std::optional<std::string_view> actual) const {
    if (relation == Relation::equal || relation == Relation::unequal)
        return (actual == value) == (relation == Relation::equal);
    const auto left = actual ? number_in(*actual) : std::nullopt;
    const auto right = number_in(value);
    if (!left || !right)
        return false;
    if (*left == *right)
        return relation == Relation::at_most || relation == Relation::at_least;
    return (*left < *right) == (relation == Relation::less || relation == Relation::at_most);
}

std::string AttributeTest::text() const {
    return name + " " + std::string(relation_signs.at(static_cast<std::size_t>(relation))) + " " + value;
}

std::optional<AttributeTest> parse_attribute_test(std::string_view text) {
    constexpr std::string_view sign_letters = "=!<>";
    const auto begin = text.find_first_of(sign_letters);
    const auto end = text.find_first_not_of(sign_letters, begin);
    if (end == std::string_view::npos)
        return std::nullopt;
    const auto* sign = std::ranges::find(relation_signs, text.substr(begin, end - begin));
    if (sign == relation_signs.end())
        return std::nullopt;
    AttributeTest test{.name = std::string(trim(text.substr(0, begin))),
                       .relation = static_cast<AttributeTest::Relation>(sign - relation_signs.begin()),
                       .value = std::string(trim(text.substr(end)))};
    const bool orders =
        test.relation != AttributeTest::Relation::equal && test.relation != AttributeTest::Relation::unequal;
    if (test.name.empty() || test.name.find_first_of(" \t") != std::string::npos || test.value.empty() ||
        (orders && !number_in(test.value)))
        return std::nullopt;
    return test;
}

} // namespace ocfkit
