#pragma once

// Where the parts of a shell's word end.

#include <ocfkit/base/text.hpp>

namespace ocfkit::config::script {

/// How long the variable's name at the start of `text` is.
std::size_t name_length(std::string_view text);
/// Whether the word is written as NAME=VALUE, NAME+=VALUE or NAME[KEY]=VALUE.
bool is_assignment(std::string_view written);
/// How long the `<name>` at the start of `text` is, which a guide leaves for its reader to replace.
std::size_t placeholder_length(std::string_view text);
/// The offset after the quotes, brackets or expansion that begin at `at`, or after the one letter or escape
/// that is there. npos if they are never closed, or nest past the limit.
std::size_t after_part(std::string_view text, std::size_t at, int depth = 0);
/// The offset of the first line from `from` on that holds only `delimiter`, or npos.
std::size_t find_delimiter(std::string_view text, std::size_t from, std::string_view delimiter);
std::size_t next_line(std::string_view text, std::size_t from);
std::string without_quotes(std::string_view word);
/// With a line end for \n, and a tab for \t.
std::string unescaped(std::string_view text);

} // namespace ocfkit::config::script
