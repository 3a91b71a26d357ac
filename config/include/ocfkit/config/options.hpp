#pragma once

// The options that Pacemaker 1.1 to 3.0 itself reads, with their types.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ocfkit::config {

struct Option {
    enum class Type : std::uint8_t { text, boolean, score, duration, choice };

    std::string_view name;
    Type type = Type::text;
    std::string_view choices;  ///< separated by spaces, and in any letter case
    std::string_view new_name; ///< since Pacemaker 3.0.2, which still reads the former one

    /// What is wrong with a value, as "must be ...". Empty if it is of its type.
    [[nodiscard]] std::string fault_in(std::string_view value) const;
};

using Options = std::span<const Option>;

Options cluster_properties();
Options meta_attributes();
Options operation_options();
/// Those that any fence device has, beside its agent's.
Options fence_options();

/// By either of its names.
const Option* find_option(Options options, std::string_view name);
std::vector<std::string> names_of(Options options);

} // namespace ocfkit::config
