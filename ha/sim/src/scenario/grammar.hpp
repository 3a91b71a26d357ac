#pragma once

#include "scenario/scenario.hpp"

namespace ocfkit::ha::sim {

enum class Part : std::uint8_t { setting, step, condition };

/// What the configurations define.
struct Names {
    std::vector<std::string> nodes;
    std::vector<std::string> services;
    std::vector<std::string> subjects; ///< services and resources
    std::vector<std::string> configurations;
};

using Words = std::span<const std::string_view>;

/// Each throws InputError.
Phrase read_phrase(Part part, Words words, const Names& names, Span line);
Milliseconds read_time(std::string_view word, Span line);

/// From the first to the last, as written.
std::string_view text_of(Words words);

} // namespace ocfkit::ha::sim
