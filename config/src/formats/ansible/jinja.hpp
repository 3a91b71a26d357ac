#pragma once

#include "variables.hpp"

namespace ocfkit::config::ansible {

/// The value of an expression. Syntax that is not known makes it unknown, and is no fault.
Value evaluate_jinja(std::string_view expression, Variables& variables);

/// What an attribute that a known table lacks evaluates to.
inline Tree undefined() {
    return {.kind = Tree::Kind::other, .text = "undefined"};
}
inline bool is_undefined(const Tree& value) {
    return value.kind == Tree::Kind::other && value.text == "undefined";
}
inline Value boolean_value(Truth truth) {
    return truth == Truth::unknown
               ? Value()
               : Tree{.kind = Tree::Kind::boolean, .text = truth == Truth::yes ? "true" : "false"};
}
inline Value boolean_value(bool is_true) {
    return boolean_value(is_true ? Truth::yes : Truth::no);
}

/// VALUE.KEY, or VALUE[KEY]
Value part_of(const Tree& value, const std::string& key);
/// A filter, or the method of a text or a table that has its name.
Value apply_filter(std::string_view name, const Tree& value, std::span<const Value> arguments,
                   Variables& variables);

} // namespace ocfkit::config::ansible
