#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <charconv>
#include <fmt/ranges.h>

namespace ocfkit {
namespace {

char lower_letter(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// The length of the harmless character at the start of `text`, or 0.
std::size_t harmless_length(std::string_view text) {
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    if (byte(0) < 0x80)
        return byte(0) >= 0x20 && byte(0) != 0x7F ? 1 : 0;
    const std::size_t length = byte(0) >= 0xF0 ? 4 : byte(0) >= 0xE0 ? 3 : 2;
    if (byte(0) < 0xC2 || byte(0) > 0xF4 || text.size() < length)
        return 0;
    unsigned code = byte(0) & (0x7FU >> length);
    for (std::size_t at = 1; at < length; ++at) {
        if ((byte(at) & 0xC0U) != 0x80U)
            return 0;
        code = code << 6U | (byte(at) & 0x3FU);
    }
    const bool steers_layout = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < 0xA0 || steers_layout ? 0 : length;
}

} // namespace

std::string_view trim(std::string_view text) {
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    for (auto start = text.find_first_not_of(separators); start != std::string_view::npos;) {
        const auto end = text.find_first_of(separators, start);
        pieces.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return pieces;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
    return fmt::to_string(fmt::join(pieces, separator));
}

std::string enumerate(const std::vector<std::string>& pieces, std::size_t most) {
    std::string text;
    for (std::size_t at = 0; at < std::min(pieces.size(), most); ++at) {
        if (at > 0)
            text += at + 1 == pieces.size() ? " and " : ", ";
        text += pieces[at];
    }
    return pieces.size() > most ? fmt::format("{} and {} more", text, pieces.size() - most) : text;
}

std::string lower(std::string_view text) {
    std::string lowered(text);
    std::ranges::transform(lowered, lowered.begin(), lower_letter);
    return lowered;
}

bool same_ignoring_case(std::string_view left, std::string_view right) {
    return std::ranges::equal(left, right, {}, lower_letter, lower_letter);
}

bool is_one_of(std::string_view word, std::string_view words) {
    if (word.empty())
        return false;
    for (auto at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1))
        if (const auto end = at + word.size();
            (at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
            return word.find(' ') == std::string_view::npos;
    return false;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    auto found = from.empty() ? std::string::npos : text.find(from);
    if (found == std::string::npos)
        return text;
    std::string replaced;
    std::size_t copied = 0;
    for (; found != std::string::npos; found = text.find(from, copied)) {
        replaced.append(text, copied, found - copied).append(to);
        copied = found + from.size();
    }
    return replaced.append(text, copied);
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.remove_prefix(1);
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return number;
}

std::string printable(std::string_view text) {
    std::string shown;
    shown.reserve(text.size());
    while (!text.empty()) {
        const auto length = harmless_length(text);
        if (length != 0)
            shown += text.substr(0, length);
        else
            shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return shown;
}

std::string digest(std::string_view text) {
    std::uint64_t hash = 0xcbf29ce484222325; // FNV-1a
    for (const char byte : text)
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return fmt::format("{:016x}", hash);
}

} // namespace ocfkit
