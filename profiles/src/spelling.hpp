#pragma once

// The normal forms of the two families of values that have many spellings.

#include <ocfkit/profiles/value.hpp>

namespace ocfkit::profiles {

Normalised normalise_path(std::string_view text);
Normalised normalise_device(std::string_view text);
std::optional<std::string> enclosing_path(std::string_view path);

Normalised normalise_address(std::string_view text);
Normalised normalise_network(std::string_view text);
std::optional<std::string> enclosing_network(std::string_view network);

} // namespace ocfkit::profiles
