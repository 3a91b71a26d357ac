#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace ocfkit::config {

/// Such as {0, 11, 5}. A part that was left out is 0.
using Version = std::array<int, 3>;

/// The versions of the tools that a configuration is meant for, as far as they are known.
struct Versions {
    std::optional<Version> pcs;
    std::optional<Version> crmsh;
    std::optional<Version> pacemaker;

    /// Throws std::invalid_argument for another tool, or for text that is no version.
    void set(std::string_view tool, std::string_view version);
};

} // namespace ocfkit::config
