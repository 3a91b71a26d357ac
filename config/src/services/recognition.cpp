#include "lines.hpp"
#include "services/reader.hpp"

#include <ocfkit/base/suggest.hpp>

namespace ocfkit::config::services {
namespace {

constexpr auto npos = std::string_view::npos;

/// A line's first key, and what follows it.
struct Opening {
    bool is_header = false;
    std::string_view key;
    std::string_view rest;
};

Opening opening_of(std::string_view line) {
    line = trim(line.substr(0, line.find('#')));
    // A shell's test also begins with a bracket.
    const bool is_header = line.starts_with('[') && line.find_first_of("$&|;") == npos;
    line.remove_prefix(std::min(line.find_first_not_of(is_header ? "[ \t\"'" : "\"'"), line.size()));
    const auto key = line.substr(0, line.find_first_of(" \t\"'.=]"));
    line.remove_prefix(std::min(line.find_first_not_of(" \t\"'", key.size()), line.size()));
    return {is_header, key, line};
}

/// A slip counts too, so that the reader can point it out.
bool opens_our_table(const Opening& line) {
    static const std::vector<std::string> tables{"cluster", "node", "service", "rule"};
    const bool is_table = line.is_header || line.rest.starts_with('.') ||
                          (line.rest.starts_with('=') && trim(line.rest.substr(1)).starts_with('{'));
    return is_table && (is_one_of(line.key, "cluster node service rule") || near_miss(line.key, tables));
}

} // namespace

bool is_service_file(std::string_view text) {
    if (text.starts_with("#!"))
        return false;
    const auto first = opening_of(take_significant_line(text));
    if (opens_our_table(first))
        return true;
    if (!first.is_header && !first.rest.starts_with('='))
        return false;
    auto line = take_significant_line(text);
    if (first.key == "version" && (line.empty() || opens_our_table(opening_of(line))))
        return true;
    for (; !line.empty(); line = take_significant_line(text))
        if (const auto opening = opening_of(line); opening.is_header && opens_our_table(opening))
            return true;
    return false;
}

bool has_resources(std::string_view text) {
    return text.find("agent") != npos && text.find("resource") != npos && text.find("ocf:") != npos;
}

} // namespace ocfkit::config::services
