#pragma once

#include <string_view>
#include <vector>

namespace ocfkit::lint {

struct Row {
    char mark = ' ';            ///< ' ', '-' or '+'
    std::string_view text;      ///< with its line end
    std::size_t old_before = 0; ///< how many lines of each text come before it
    std::size_t new_before = 0;
};

/// All lines of both texts.
std::vector<Row> compare_lines(std::string_view before, std::string_view after);

} // namespace ocfkit::lint
