#include "unit_settings.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/profiles/unit_name.hpp>

#include <fmt/core.h>
#include <unistd.h>

namespace ocfkit::profiles {
namespace {

constexpr std::size_t largest_unit_file = 1U << 20U;
constexpr std::string_view usual_search_path =
    "/etc/systemd/system.control:/run/systemd/system.control:/run/systemd/transient:/run/systemd/"
    "generator.early:"
    "/etc/systemd/system:/etc/systemd/system.attached:/run/systemd/system:/run/systemd/system.attached:"
    "/run/systemd/generator:/usr/local/lib/systemd/system:/lib/systemd/system:/usr/lib/systemd/system:"
    "/run/systemd/generator.late";

/// PREFIX@INSTANCE.TYPE, or PREFIX.TYPE.
struct UnitNameParts {
    explicit UnitNameParts(const std::string& unit)
        : stem(unit.substr(0, unit.rfind('.'))), suffix(unit.substr(stem.size())),
          prefix(stem.substr(0, stem.find('@'))),
          instance(stem.substr(std::min(prefix.size() + 1, stem.size()))) {}

    [[nodiscard]] std::string template_name() const { return prefix + "@" + suffix; }

    std::string stem;
    std::string suffix;
    std::string prefix;
    std::string instance;
};

/// The names that a folder of its drop-ins can have, without ".d". The strongest comes first.
std::vector<std::string> drop_in_names(const std::string& unit) {
    const UnitNameParts parts(unit);
    std::vector<std::string> names{unit};
    if (!parts.instance.empty())
        names.push_back(parts.template_name());
    for (auto dash = parts.prefix.rfind('-'); dash != npos && dash > 0;
         dash = parts.prefix.rfind('-', dash - 1))
        names.push_back(parts.prefix.substr(0, dash + 1) + parts.suffix);
    return names;
}

/// By file name, which is also the order in which they apply.
std::map<std::string, std::string> find_drop_ins(const std::string& unit,
                                                 const std::vector<std::string>& folders) {
    std::map<std::string, std::string> found;
    for (const auto& names : {drop_in_names(unit), {unit.substr(unit.rfind('.') + 1)}})
        for (const auto& folder : folders)
            for (const auto& name : names)
                for (const auto& file : names_in(fmt::format("{}/{}.d", folder, name)))
                    if (file.ends_with(".conf"))
                        found.emplace(file, fmt::format("{}/{}.d/{}", folder, name, file));
    return found;
}

/// Leaves those that it does not know as they are.
std::string fill_specifiers(std::string_view value, const std::string& unit) {
    if (value.find('%') == npos)
        return std::string(value);
    const UnitNameParts parts(unit);
    const std::map<char, std::string> known{
        {'n', unit},
        {'N', parts.stem},
        {'p', parts.prefix},
        {'P', unescape_unit_name(parts.prefix)},
        {'i', parts.instance},
        {'I', unescape_unit_name(parts.instance)},
        {'f', "/" + unescape_unit_name(parts.instance.empty() ? parts.prefix : parts.instance)},
        {'t', "/run"},
        {'S', "/var/lib"},
        {'C', "/var/cache"},
        {'L', "/var/log"},
        {'E', "/etc"},
        {'%', "%"}};
    std::string filled;
    for (std::size_t at = 0; at < value.size(); ++at) {
        const auto found =
            value[at] == '%' && at + 1 < value.size() ? known.find(value[at + 1]) : known.end();
        if (found == known.end()) {
            filled += value[at];
        } else {
            filled += found->second;
            ++at;
        }
    }
    return filled;
}

void add_unit_settings(std::string_view text, const std::string& unit, UnitSettings& settings) {
    std::string section;
    std::string line;
    const auto take_line = [&] {
        const auto whole = trim(line);
        if (whole.starts_with('[') && whole.ends_with(']'))
            section = whole.substr(1, whole.size() - 2);
        else if (const auto equals = whole.find('='); equals != npos)
            settings[fmt::format("{}.{}", section, trim(whole.substr(0, equals)))].push_back(
                fill_specifiers(trim(whole.substr(equals + 1)), unit));
        line.clear();
    };
    while (!text.empty()) {
        const auto piece = trim(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
        if (piece.starts_with('#') || piece.starts_with(';'))
            continue;
        line += piece;
        if (piece.ends_with('\\'))
            line.back() = ' ';
        else
            take_line();
    }
    take_line();
}

/// The unit that a link to `path` makes `unit` another name for. One of another type or form is no alias.
std::string name_behind(const std::string& unit, const std::string& path) {
    const UnitNameParts asked(unit);
    const auto file = path.substr(path.rfind('/') + 1);
    const UnitNameParts found(file);
    if (found.suffix != asked.suffix)
        return unit;
    return found.stem.ends_with('@') ? found.stem + asked.instance + found.suffix : file;
}

} // namespace

std::vector<std::string> unit_search_path() {
    auto path = environment_variable("SYSTEMD_UNIT_PATH").value_or(":");
    if (path.ends_with(':'))
        path += usual_search_path;
    const auto folders = split(path, ":");
    return {folders.begin(), folders.end()};
}

std::optional<UnitLocation> locate_unit(const std::string& unit, const std::vector<std::string>& folders) {
    const UnitNameParts parts(unit);
    std::vector<std::string> names{unit};
    if (!parts.instance.empty())
        names.push_back(parts.template_name());
    for (const auto& name : names)
        for (const auto& folder : folders) {
            const auto path = fmt::format("{}/{}", folder, name);
            if (::access(path.c_str(), F_OK) != 0)
                continue;
            if (first_bytes(path, 1).empty())
                return std::nullopt;
            return UnitLocation{name_behind(unit, real_path(path)), path};
        }
    return std::nullopt;
}

UnitSettings read_unit_settings(const UnitLocation& unit, const std::vector<std::string>& folders) {
    UnitSettings settings;
    add_unit_settings(first_bytes(unit.path, largest_unit_file), unit.name, settings);
    for (const auto& [name, path] : find_drop_ins(unit.name, folders))
        add_unit_settings(first_bytes(path, largest_unit_file), unit.name, settings);
    return settings;
}

std::vector<std::string> unit_words(std::string_view list) {
    std::vector<std::string> words;
    for (list = trim(list); !list.empty(); list = trim(list)) {
        const bool is_quoted = list[0] == '"' || list[0] == '\'';
        const auto end =
            std::min(is_quoted ? list.find(list[0], 1) : list.find_first_of(blanks), list.size());
        words.emplace_back(is_quoted ? list.substr(1, end - 1) : list.substr(0, end));
        list.remove_prefix(std::min(end + 1, list.size()));
    }
    return words;
}

} // namespace ocfkit::profiles
