#pragma once

#include <ocfkit/base/text.hpp>

namespace ocfkit::config {

/// Takes the first line off `text`, and returns it without its end and its trailing blanks.
inline std::string_view take_line(std::string_view& text) {
    const auto line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
    return line.substr(0, line.find_last_not_of(blanks) + 1);
}

/// The same for the first line that is neither blank nor a comment. Empty if there is none.
inline std::string_view take_significant_line(std::string_view& text) {
    while (!text.empty())
        if (const auto line = take_line(text); !line.empty() && !trim(line).starts_with('#'))
            return line;
    return {};
}

} // namespace ocfkit::config
