#include "directives.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>

namespace ocfkit::lint {
namespace {

/// Whether `before`, the start of a line, ends inside quotes.
bool ends_in_quotes(std::string_view before) {
    char quote = 0;
    for (const char letter : before)
        if (quote == 0 && (letter == '"' || letter == '\''))
            quote = letter;
        else if (letter == quote)
            quote = 0;
    return quote != 0;
}

} // namespace

std::vector<Directive> directives_in(const Source& source) {
    constexpr std::string_view marker = "ocf-lint:";
    const std::string_view text = source.text();
    const bool is_xml = trim(text).starts_with('<');
    const std::string_view opener = is_xml ? "<!--" : "#";
    std::vector<Directive> directives;
    for (auto at = text.find(marker); at != npos; at = text.find(marker, at + 1)) {
        const auto before = text.substr(0, text.substr(0, at).find_last_not_of(is_xml ? blanks : " \t") + 1);
        if (!before.ends_with(opener))
            continue;
        const auto start = before.size() - opener.size();
        const auto end = std::min(text.find(is_xml ? "-->" : "\n", at), text.size());
        const auto line_start = source.offset_of({source.line_of(start), 1});
        const auto earlier = text.substr(line_start, start - line_start);
        if (is_xml || !ends_in_quotes(earlier))
            directives.push_back(
                {span_between(source, start, start + trim(text.substr(start, end - start)).size()),
                 split(text.substr(at + marker.size(), end - at - marker.size())), !trim(earlier).empty()});
        at = end - 1;
    }
    return directives;
}

} // namespace ocfkit::lint
