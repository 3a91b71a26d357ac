#pragma once

// Finds and reads a unit's files as systemd.unit(5) and systemd.syntax(7) describe. systemd has no library
// for it.

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ocfkit::profiles {

/// The strongest folder comes first.
std::vector<std::string> unit_search_path();

struct UnitLocation {
    std::string name; ///< not that of an alias
    std::string path; ///< for an instance, perhaps that of its template
};

/// Nothing if it is missing or masked.
std::optional<UnitLocation> locate_unit(const std::string& unit, const std::vector<std::string>& folders);

/// Every value of each "Section.Key", in the order in which they apply.
using UnitSettings = std::map<std::string, std::vector<std::string>, std::less<>>;

/// With its drop-ins. The specifiers that follow from the unit's name are filled in.
UnitSettings read_unit_settings(const UnitLocation& unit, const std::vector<std::string>& folders);

/// The words of a list, which may be quoted.
std::vector<std::string> unit_words(std::string_view list);

} // namespace ocfkit::profiles
