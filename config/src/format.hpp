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
    /// Whether the files of DRBD and Corosync that lie beside it are read with it.
    bool takes_surroundings = true;
    std::vector<Inclusion> (*inclusions)(const Source& source) = nullptr;
};

inline std::string_view file_name(const Source& source) {
    return std::string_view(source.name()).substr(source.name().rfind('/') + 1);
}

inline bool is_named(const Source& source, std::string_view names) {
    return is_one_of(file_name(source), names);
}

/// The name of a folder on the way to the file: 1 is the one that holds it. Empty if the path is too short.
inline std::string_view folder_name(const Source& source, std::size_t levels_up = 1) {
    const auto parts = split(source.name(), "/");
    return parts.size() > levels_up ? parts[parts.size() - 1 - levels_up] : std::string_view();
}

/// The place of `part`, which is a view into the source's text.
inline Span span_of_view(const Source& source, std::string_view part) {
    const auto start = static_cast<std::size_t>(part.data() - source.text().data());
    return span_between(source, start, start + part.size());
}

inline bool has_extension(const Source& source, std::string_view extensions) {
    return is_one_of(lower(source.name().substr(source.name().rfind('.') + 1)), extensions);
}

inline bool has_no_extension(const Source& source) {
    return source.name().find('.', source.name().rfind('/') + 1) == npos;
}

} // namespace ocfkit::config
