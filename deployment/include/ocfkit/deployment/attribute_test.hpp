#pragma once

#include <ocfkit/base/duration.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace ocfkit {

/// A condition on one attribute of a node, such as `pingd > 0`.
struct AttributeTest {
    enum class Relation : std::uint8_t { equal, unequal, less, at_most, greater, at_least };

    std::string rule; ///< the one that states it
    std::string name;
    Relation relation = Relation::equal;
    std::string value;           ///< a number, unless the relation is `equal` or `unequal`
    Milliseconds dampen{20'000}; ///< how long it must call for a move before a running service makes one

    /// An attribute that is not set meets only `unequal`.
    [[nodiscard]] bool is_met_by(std::optional<std::string_view> actual) const;
    /// As it is written.
    [[nodiscard]] std::string text() const;
    bool operator==(const AttributeTest&) const = default;
};

/// Nothing unless the text is NAME RELATION VALUE, where an order is of numbers.
std::optional<AttributeTest> parse_attribute_test(std::string_view text);

} // namespace ocfkit
