#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace ocfkit {

inline constexpr auto npos = std::string_view::npos;
inline constexpr std::string_view blanks = " \t\r\n";

std::string_view trim(std::string_view text);
/// The non-empty pieces between any of the `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = blanks);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);
/// "a, b and c". Past `most` pieces it ends in "and 7 more".
std::string enumerate(const std::vector<std::string>& pieces, std::size_t most = 6);
std::string lower(std::string_view text);
bool same_ignoring_case(std::string_view left, std::string_view right);
/// Whether `word` is one of the space-separated `words`.
bool is_one_of(std::string_view word, std::string_view words);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// A whole decimal number, with an optional sign.
std::optional<std::int64_t> parse_integer(std::string_view text);
/// Escapes control characters and bad UTF-8, so that a user's text cannot steer a terminal or forge a line.
std::string printable(std::string_view text);
/// Sixteen hex digits that are the same in every release. Not cryptographic.
std::string digest(std::string_view text);

struct TextHash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

/// A map that can be searched with a string_view.
template <class Value>
using TextMap = std::unordered_map<std::string, Value, TextHash, std::equal_to<>>;

} // namespace ocfkit
