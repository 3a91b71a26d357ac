#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ocfkit::profiles {

enum class ValueType : std::uint8_t {
    string,
    name,
    boolean,
    integer,
    port,
    duration,
    path,
    link,
    device,
    address,
    network,
    host
};

std::optional<ValueType> value_type_named(std::string_view name);
std::string_view name_of(ValueType type);
/// What a value of the type looks like, for messages: "an absolute path".
std::string_view expectation(ValueType type);
bool is_path(ValueType type);

struct Normalised {
    std::string text; ///< the best reading, even of what is not valid; empty for a false boolean
    bool valid = true;
};

/// The one spelling that all spellings of this value share. It never looks at the host.
Normalised normalise(ValueType type, std::string_view text);

/// The next larger thing that a normalised value lies in: a path's directory, a partition's disk, a
/// network's shorter prefix. Nothing at the top.
std::optional<std::string> enclosing(ValueType type, std::string_view value);

/// Whether `inner` is `outer` or lies beneath it, by whole components.
bool path_contains(std::string_view outer, std::string_view inner);

} // namespace ocfkit::profiles
