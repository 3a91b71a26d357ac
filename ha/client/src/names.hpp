#pragma once

#include <array>
#include <cstddef>

namespace ocfkit::ha::client {

/// The name of an enum's value, given all of its names in order.
template <class Enum, class... Names>
const char* pick(Enum value, Names... names) {
    return std::array{names...}.at(static_cast<std::size_t>(value));
}

} // namespace ocfkit::ha::client
