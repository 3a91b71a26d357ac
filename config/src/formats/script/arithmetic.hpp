#pragma once

#include "variables.hpp"

namespace ocfkit::config::script {

/// The value of a shell's arithmetic expression, whose assignments are made. Nothing if it depends on an
/// unknown value, or has an operator beyond the four rules, comparisons and logic.
std::optional<std::int64_t> calculate(std::string_view expression, Variables& variables);

} // namespace ocfkit::config::script
