#pragma once

#include <ocfkit/base/text.hpp>

namespace ocfkit::config {

/// Takes the first line off `text`, and returns it without its end and its trailing blanks.
inline std::string_view take_line(std::string_view& text) {
    const auto line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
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
