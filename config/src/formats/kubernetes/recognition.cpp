#include "recognition.hpp"

#include "syntax/lines.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <array>

namespace ocfkit::config::kubernetes {
namespace {

/// The key that a line of a table begins with. Empty for any other line.
std::string_view key_of(std::string_view line) {
    const auto colon = line.find(':');
    if (colon == npos || (colon + 1 < line.size() && blanks.find(line[colon + 1]) == npos))
        return {};
    const auto words = split(line.substr(0, colon), " \t\"'");
    return words.size() == 1 ? words[0] : std::string_view();
}

/// Passes over directives and the marks between documents.
std::string_view take_content_line(std::string_view& text) {
    while (!text.empty()) {
        auto line = take_significant_line(text);
        if (line.starts_with("---"))
            line = trim(line.substr(3));
        if (!line.empty() && line.find_first_of("#%") != 0)
            return line;
    }
    return {};
}

} // namespace

bool is_manifest(const Source& source) {
    std::string_view text = source.text();
    const auto holds = [&](std::string_view word) { return source.text().find(word) != npos; };
    if (text.starts_with("#!"))
        return false;
    auto line = take_content_line(text);
    const auto first = trim(line);
    if (first.starts_with("{{"))
        return (holds("apiVersion") && holds("kind")) ||
               (first_placeholder(source, true) &&
                (source.name().ends_with(".yaml") || source.name().ends_with(".yml")));
    if (first.starts_with('{'))
        return holds("apiVersion") && holds("kind");
    if (key_of(line).empty())
        return false;
    // Deeper down, they are part of something else, such as a playbook's task.
    const auto margin = line.find_first_not_of(blanks);
    bool has_version = false;
    bool has_kind = false;
    for (; !line.empty() && !(has_version && has_kind); line = take_content_line(text))
        if (line.find_first_not_of(blanks) <= margin) {
            has_version = has_version || key_of(line) == "apiVersion";
            has_kind = has_kind || key_of(line) == "kind";
        }
    return has_version && has_kind;
}

bool mentions_storage(std::string_view text) {
    constexpr std::array words{"volume", "Volume", "StorageClass", "fail-over"};
    return std::ranges::any_of(words, [&](const char* word) { return text.find(word) != npos; });
}

Span first_placeholder(const Source& source, bool only_helms) {
    constexpr std::array helms{".Values", ".Release.", ".Chart.", ".Capabilities.", "include \""};
    std::string_view text = source.text();
    for (auto line = take_significant_line(text); !line.empty(); line = take_significant_line(text)) {
        const auto at = line.find("{{");
        if (at == npos || line.substr(0, at).find(" #") != npos)
            continue;
        if (only_helms &&
            std::ranges::none_of(helms, [&](const char* word) { return line.find(word, at) != npos; }))
            continue;
        const auto start = static_cast<std::size_t>(line.data() - source.text().data()) + at;
        return span_between(source, start, start + 2);
    }
    return {};
}

} // namespace ocfkit::config::kubernetes
