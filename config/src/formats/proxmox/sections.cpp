#include "sections.hpp"

#include "format.hpp"
#include "syntax/lines.hpp"

#include <ocfkit/config/settings.hpp>

#include <fmt/core.h>

namespace ocfkit::config::proxmox {

std::optional<Section> header_in(std::string_view line) {
    const auto colon = line.find(':');
    if (colon == 0 || colon == std::string_view::npos || line.find_first_of(blanks) < colon)
        return std::nullopt;
    const auto name = trim(line.substr(colon + 1));
    if (name.empty() || name.find_first_of(": \t") != std::string_view::npos)
        return std::nullopt;
    return Section{std::string(line.substr(0, colon)), std::string(name)};
}

std::vector<Section> read_sections(const Source& source, Draft& draft) {
    const auto place = [&](std::string_view part) { return span_of_view(source, part); };
    std::vector<Section> sections;
    bool is_open = false;
    for (std::string_view rest = source.text(); !rest.empty();) {
        const auto line = take_line(rest);
        const auto content = trim(line);
        is_open = is_open && !content.empty();
        if (content.empty() || content.starts_with('#'))
            continue;
        const auto key = content.substr(0, content.find_first_of(blanks));
        draft.budget.spend(1, place(key));
        if (auto section = header_in(line)) {
            if (sections.size() == most_resources)
                throw InputError(place(line),
                                 fmt::format("more than the limit of {} sections", most_resources));
            section->span = place(line);
            if (is_open)
                draft.note({ParseIssue::Kind::value,
                            fmt::format("no blank line comes before the section '{}'", section->name),
                            {section->name},
                            section->span,
                            "Proxmox loses this section, and gives its keys to the one before",
                            "add a blank line"});
            sections.push_back(std::move(*section));
            is_open = true;
        } else if (is_open && content.size() < line.size()) {
            auto& settings = sections.back().settings;
            if (settings.size() == most_settings_in_one_place)
                refuse_many_settings(place(key));
            const auto value = trim(content.substr(key.size()));
            settings.push_back(
                {std::string(key), std::string(value), place(key), value.empty() ? Span() : place(value)});
        } else {
            draft.note({ParseIssue::Kind::value,
                        "this line is no 'type: name', and no indented key of a section",
                        {},
                        place(key.substr(0, key.find('='))),
                        "Proxmox ignores the line",
                        "indent it, with no blank line between it and its section"});
        }
    }
    return sections;
}

bool is_on(const Section& section, std::string_view key) {
    const auto* setting = find_setting(section.settings, key);
    return setting != nullptr && setting->value != "0";
}

} // namespace ocfkit::config::proxmox
