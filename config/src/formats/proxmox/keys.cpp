#include "keys.hpp"

#include <ocfkit/base/suggest.hpp>
#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <limits>

namespace ocfkit::config::proxmox {
namespace {

bool is_count(std::string_view text) {
    const auto number = parse_integer(text);
    return number && text.find_first_of("+-") != 0 && *number <= std::numeric_limits<int>::max();
}

bool is_service(std::string_view item) {
    const auto colon = item.find(':');
    return colon != std::string_view::npos && is_one_of(item.substr(0, colon), service_types) &&
           is_count(item.substr(colon + 1));
}

struct Type {
    std::string_view expectation;
    bool (*fits)(std::string_view value);
};

constexpr Type anything{"", [](std::string_view) { return true; }};
constexpr Type flag{"0 or 1",
                    [](std::string_view value) { return value.empty() || is_one_of(value, "0 1"); }};
constexpr Type count{"a whole number, 0 or more", is_count};
constexpr Type one_name{"one name", [](std::string_view value) { return items_of(value).size() == 1; }};
constexpr Type requested_state{"started, stopped, disabled or ignored", [](std::string_view value) {
                                   return is_one_of(value, "started enabled stopped disabled ignored");
                               }};
constexpr Type affinity_sign{"positive or negative",
                             [](std::string_view value) { return is_one_of(value, "positive negative"); }};
constexpr Type service_list{"a list such as vm:100,ct:101", [](std::string_view value) {
                                const auto items = items_of(value);
                                return !items.empty() && std::ranges::all_of(items, is_service);
                            }};
constexpr Type node_list{"a list such as n1:2,n2", [](std::string_view value) {
                             const auto items = items_of(value);
                             return !items.empty() && std::ranges::all_of(items, [](std::string_view item) {
                                 return parse_node(item).has_value();
                             });
                         }};

struct Key {
    std::string_view name;
    std::string_view sections;
    Type type;
    bool is_required = false;
};

constexpr std::string_view rule_types = "node-affinity resource-affinity";
constexpr std::array<Key, 15> keys{{
    {"comment", section_types, anything},
    {"state", service_types, requested_state},
    {"group", service_types, one_name},
    {"failback", service_types, flag},
    {"auto-rebalance", service_types, flag},
    {"max_restart", service_types, count},
    {"max_relocate", service_types, count},
    {"resources", rule_types, service_list, true},
    {"disable", rule_types, flag},
    {"affinity", "resource-affinity", affinity_sign, true},
    {"affinity", "node-affinity", affinity_sign},
    {"strict", "node-affinity", flag},
    {"nodes", "node-affinity group", node_list, true},
    {"restricted", "group", flag},
    {"nofailback", "group", flag},
}};

std::optional<ParseIssue> fault_of(const Section& section, const Setting& setting, bool is_repeated) {
    const auto id = id_of(section);
    ParseIssue issue{ParseIssue::Kind::value, "", {id}, setting.span, "Proxmox ignores the line"};
    const auto* key = std::ranges::find_if(keys, [&](const Key& known) {
        return known.name == setting.name && is_one_of(section.type, known.sections);
    });
    if (key == keys.end()) {
        std::vector<std::string> known;
        for (const auto& other : keys)
            if (is_one_of(section.type, other.sections))
                known.emplace_back(other.name);
        // In "key=value" the value may be private.
        const auto written = setting.name.substr(0, setting.name.find('='));
        issue.span.length = static_cast<std::uint32_t>(written.size());
        issue.kind = ParseIssue::Kind::name;
        const bool has_sign = written != setting.name;
        issue.message = has_sign ? fmt::format("{}: '{}' is followed by '=', and not by a blank", id, written)
                                 : fmt::format("{}: a {} section has no key '{}'{}", id, section.type,
                                               written, did_you_mean(written, known));
        issue.is_certain = has_sign || std::ranges::find(keys, setting.name, &Key::name) != keys.end() ||
                           near_miss(written, known).has_value();
    } else if (is_repeated) {
        issue.message = fmt::format("{}: {} is given twice", id, setting.name);
    } else if (!key->type.fits(setting.value)) {
        issue.message = fmt::format("{}: {} must be {}", id, setting.name, key->type.expectation);
        if (key->is_required)
            issue.failure = "Proxmox skips the whole section";
    } else {
        return std::nullopt;
    }
    return issue;
}

bool has_sound_header(const Section& section, Draft& draft) {
    ParseIssue issue{
        ParseIssue::Kind::value, "", {id_of(section)}, section.span, "Proxmox skips the whole section"};
    if (!is_one_of(section.type, section_types)) {
        const auto known = split(section_types);
        issue.message = fmt::format("there is no type of section '{}'{}", section.type,
                                    did_you_mean(section.type, {known.begin(), known.end()}));
    } else if (is_one_of(section.type, service_types) && !is_count(section.name)) {
        issue.message = fmt::format("'{}' is not a guest's number", section.name);
    } else {
        return true;
    }
    draft.note(std::move(issue));
    return false;
}

} // namespace

std::string id_of(const Section& section) {
    return is_one_of(section.type, service_types) ? section.type + ":" + section.name : section.name;
}

std::vector<std::string_view> items_of(std::string_view list) {
    return split(list, ",; \t");
}

std::optional<RankedNode> parse_node(std::string_view item) {
    const auto node = item.substr(0, item.find(':'));
    const auto priority = node == item ? "0" : item.substr(node.size() + 1);
    if (node.empty() || !is_count(priority) ||
        lower(node).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos)
        return std::nullopt;
    return RankedNode{std::string(node), static_cast<int>(*parse_integer(priority))};
}

bool sift(Section& section, Draft& draft) {
    if (!has_sound_header(section, draft))
        return false;
    const auto written = std::exchange(section.settings, {});
    for (const auto& setting : written)
        if (auto issue = fault_of(section, setting, find_setting(section.settings, setting.name) != nullptr))
            draft.note(std::move(*issue));
        else
            section.settings.push_back(setting);
    bool is_whole = true;
    for (const auto& key : keys) {
        if (!key.is_required || !is_one_of(section.type, key.sections) ||
            find_setting(section.settings, key.name) != nullptr)
            continue;
        is_whole = false;
        if (find_setting(written, key.name) == nullptr)
            draft.note({ParseIssue::Kind::missing,
                        fmt::format("{} lacks the required key '{}'", section.name, key.name),
                        {section.name},
                        section.span,
                        "Proxmox skips the whole section"});
    }
    return is_whole;
}

} // namespace ocfkit::config::proxmox
