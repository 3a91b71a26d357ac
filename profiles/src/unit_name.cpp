#include <ocfkit/profiles/unit_name.hpp>

#include <ocfkit/base/text.hpp>
#include <ocfkit/schema/ocf.hpp>

#include <charconv>
#include <fmt/core.h>
#include <fnmatch.h>

namespace ocfkit::profiles {
namespace {

/// The time-outs outlast systemd's own 90 s, after which it kills what is left of a unit.
constexpr std::string_view unit_metadata_form = R"(<?xml version="1.0"?>
<resource-agent name="{0}">
  <version>1.1</version>
  <shortdesc lang="en">The systemd unit {0}</shortdesc>
  <parameters/>
  <actions>
    <action name="start" timeout="100s"/>
    <action name="stop" timeout="100s"/>
    <action name="monitor" timeout="100s" interval="10s"/>
    <action name="validate-all" timeout="20s"/>
    <action name="meta-data" timeout="5s"/>
  </actions>
  <special tag="stackable-1">
    <stackable version="1">
      <value name="unit" text="{0}"/>
      <value name="where" type="path" text="{2}"/>
      <identity kind="{1}" of="unit" scope="node"/>
      <identity kind="mount-point" of="where" scope="node"/>
      <provides kind="{1}" of="unit"/>
      <provides kind="path" of="where" verb="remounted"/>
      <needs kind="path" of="where" above="true" verb="is mounted on"/>
      <stage is="{3}"/>
    </stackable>
  </special>
</resource-agent>
)";

/// Empty for a path that a profile cannot spell.
std::string as_profile_text(std::string path) {
    if (printable(path) != path || path.find("${") != npos)
        return "";
    return replace_all(replace_all(replace_all(std::move(path), "&", "&amp;"), "<", "&lt;"), "\"", "&quot;");
}

} // namespace

std::optional<std::string> unit_of(std::string_view agent) {
    const auto colon = agent.find(':');
    if (colon == npos || !is_one_of(agent.substr(0, colon), "systemd service lsb"))
        return std::nullopt;
    const auto name = schema::AgentName::parse_with_units(fmt::format("systemd{}", agent.substr(colon)));
    return name ? std::optional(name->type()) : std::nullopt;
}

std::optional<std::string> unit_pattern(std::string_view listed) {
    auto pattern = replace_all(std::string(listed) + (listed.ends_with('@') ? "*" : ""), "@.", "@*.");
    const auto sample = unit_of(replace_all(pattern, "*", "x"));
    if (!sample)
        return std::nullopt;
    pattern.erase(0, pattern.find(':') + 1);
    return pattern + sample->substr(pattern.size());
}

bool names_unit(std::string_view listed, const std::string& unit) {
    const auto name = listed.substr(listed.find(':') + 1);
    if (!unit.starts_with(name.substr(0, name.find_first_of("*@."))))
        return false;
    const auto pattern = unit_pattern(listed);
    return pattern && ::fnmatch(pattern->c_str(), unit.c_str(), FNM_NOESCAPE) == 0;
}

std::string unescape_unit_name(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        unsigned char letter = 0;
        const auto code = text.substr(0, 4);
        const bool is_escape = code.size() == 4 && code.starts_with("\\x") &&
                               std::from_chars(code.begin() + 2, code.end(), letter, 16).ptr == code.end();
        plain += is_escape ? static_cast<char>(letter) : text[0] == '-' ? '/' : text[0];
        text.remove_prefix(is_escape ? code.size() : 1);
    }
    return plain;
}

std::string mount_point_of(std::string_view unit) {
    return unit.ends_with(".mount") ? "/" + unescape_unit_name(unit.substr(0, unit.rfind('.'))) : "";
}

std::string unit_metadata(const std::string& unit) {
    const bool is_storage = is_one_of(unit.substr(unit.rfind('.')), ".mount .automount .swap");
    return fmt::format(unit_metadata_form, unit, unit_kind, as_profile_text(mount_point_of(unit)),
                       is_storage ? "base" : "server");
}

} // namespace ocfkit::profiles
