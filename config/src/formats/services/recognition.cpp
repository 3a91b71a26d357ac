#include "reader.hpp"
#include "syntax/lines.hpp"

#include <ocfkit/base/suggest.hpp>
#include <ocfkit/base/text.hpp>

namespace ocfkit::config::services {
namespace {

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

/// A header, or a key that is given a value.
bool is_toml(const Opening& line) {
    const auto equals = line.rest.find('=');
    if (line.is_header || equals == 0)
        return true;
    const auto dotted = trim(line.rest.substr(0, equals));
    return equals != npos && dotted.starts_with('.') &&
           dotted.find_first_of(blanks, dotted.rfind('.') + 2) == npos;
}

/// A typo counts too, so that the reader can point it out.
bool opens_our_table(const Opening& line) {
    static const std::vector<std::string> tables{"cluster", "node", "service", "rule", "alert"};
    const bool is_table = !line.rest.starts_with('=') || trim(line.rest.substr(1)).starts_with('{');
    return is_table &&
           (is_one_of(line.key, "cluster node service rule alert") || near_miss(line.key, tables));
}

} // namespace

bool is_service_file(std::string_view text) {
    if (text.starts_with("#!"))
        return false;
    bool has_version = false;
    bool has_more = false;
    for (auto line = take_significant_line(text); !line.empty(); line = take_significant_line(text)) {
        const auto opening = opening_of(line);
        if (!is_toml(opening)) // such as the command of a script that writes some
            return false;
        if (opens_our_table(opening))
            return true;
        (opening.key == "version" ? has_version : has_more) = true;
    }
    return has_version && !has_more;
}

bool has_resources(std::string_view text) {
    return text.find("agent") != npos && text.find("resource") != npos &&
           (text.find("ocf:") != npos || text.find("systemd:") != npos);
}

} // namespace ocfkit::config::services
