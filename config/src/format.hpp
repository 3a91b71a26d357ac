#pragma once

#include "draft.hpp"

namespace ocfkit::config {

struct Format {
    std::string_view name;
    Grouping grouping;
    /// Whether a file that the user named is to be read as this format.
    bool (*fits)(const Source& source);
    /// Whether one that fits, and was only found in a folder, is sure to be meant.
    bool (*is_evident)(const Source& source);
    void (*read)(const Source& source, Draft& draft);
    /// In place of `read`, where files refer to each other in any order.
    void (*read_together)(std::span<const Source* const> sources, Draft& draft) = nullptr;
    bool (*is_bystander)(const Source& source) = nullptr;
};

inline bool has_extension(const Source& source, std::string_view extensions) {
    return is_one_of(lower(source.name().substr(source.name().rfind('.') + 1)), extensions);
}

inline bool has_no_extension(const Source& source) {
    return source.name().find('.', source.name().rfind('/') + 1) == npos;
}

} // namespace ocfkit::config
