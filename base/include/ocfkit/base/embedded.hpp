#pragma once

#include <span>
#include <string_view>

namespace ocfkit {

/// A data file that the build compiled in.
struct EmbeddedFile {
    std::string_view name;
    std::string_view text;
};

} // namespace ocfkit
