#include "reader.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <bit>
#include <cctype>
#include <fmt/core.h>

namespace ocfkit::config::cib {
namespace {

/// Whether the `id` of such an element defines one, and does not refer to one or name a node or a user.
bool defines_id(std::string_view element) {
    return element != "resource_ref" && element != "obj_ref" && element != "node" && element != "role" &&
           element != "role_ref" && element != "acl_target" && element != "acl_group";
}

using Definitions = std::vector<std::pair<std::string_view, pugi::xml_node>>;

void collect_ids(pugi::xml_node parent, Definitions& found) {
    for (auto child = parent.first_child(); !child.empty(); child = child.next_sibling()) {
        if (const auto id = child.attribute("id"); !id.empty() && defines_id(child.name()))
            found.emplace_back(id.value(), child);
        collect_ids(child, found);
    }
}

bool is_xml_name(std::string_view id) {
    const auto may_begin = [](unsigned char letter) {
        return std::isalpha(letter) != 0 || letter == '_' || letter >= 0x80U;
    };
    const auto may_follow = [&](unsigned char letter) {
        return may_begin(letter) || std::isdigit(letter) != 0 || letter == '-' || letter == '.';
    };
    return !id.empty() && may_begin(static_cast<unsigned char>(id[0])) && std::ranges::all_of(id, may_follow);
}

/// Whether it begins as each form of ISO 8601 that Pacemaker reads does: with a year, or with a time.
bool may_be_date(std::string_view text) {
    const auto digits = std::min(text.find_first_not_of("0123456789"), text.size());
    return digits >= 4 || text.starts_with('T') || text == "epoch" ||
           (digits == 2 && text.substr(2).starts_with(':'));
}

} // namespace

void Reader::check_ids(Element sections) {
    Definitions definitions;
    collect_ids(sections, definitions);
    // Open addressing: a large CIB has tens of thousands of ids, and a node for each would be felt.
    std::vector<const Definitions::value_type*> table(std::bit_ceil((definitions.size() * 2) + 1));
    for (const auto& definition : definitions) {
        const auto& [id, element] = definition;
        auto slot = std::hash<std::string_view>{}(id) & (table.size() - 1);
        while (table[slot] != nullptr && table[slot]->first != id)
            slot = (slot + 1) & (table.size() - 1);
        if (table[slot] == nullptr) {
            table[slot] = &definition;
            continue;
        }
        // Only the id is shown, since the element may hold a password.
        draft_.note({.message = fmt::format("the id '{}' is used twice; first on line {}", id,
                                            document_.span(table[slot]->second).line()),
                     .span = document_.span(element, element.attribute("id")),
                     .failure = "Pacemaker refuses the configuration"});
    }
    for (const auto& resource : cluster_.resources)
        if (!is_xml_name(resource.id) && resource.span.source == document_.span(sections).source)
            draft_.note({.message = fmt::format("'{}' cannot be an id", resource.id),
                         .resources = {resource.id},
                         .span = resource.span,
                         .failure = "Pacemaker refuses the configuration",
                         .advice = "begin it with a letter, and use only letters, digits, '_', '-' and '.'"});
}

void Reader::check_expression(Element element) {
    const std::string_view name = element.name();
    if (name == "date_expression") {
        check_date(element);
    } else if (name == "expression") {
        choice(element, "type", "string integer number version");
        choice(element, "value-source", "literal param meta");
        const std::string_view comparison = element.attribute("operation").value();
        if (is_one_of(comparison, "eq ne lt lte gt gte") && element.attribute("value").empty())
            note_issue(element, ParseIssue::Kind::value,
                       fmt::format("the comparison '{}' has no value", comparison));
    } else if (!is_one_of(name, "rsc_expression op_expression")) {
        note_issue(element, ParseIssue::Kind::name, fmt::format("<{}> is no condition of a rule", name));
    }
}

void Reader::check_date(Element element) {
    const auto has = [&](const char* attribute) { return !element.attribute(attribute).empty(); };
    for (const char* bound : {"start", "end"})
        if (const std::string_view date = element.attribute(bound).value(); has(bound) && !may_be_date(date))
            note_issue(element, ParseIssue::Kind::value,
                       fmt::format("{} '{}' is not a date such as 2030-12-31", bound, date));
    const auto operation = choice(element, "operation", "gt lt in_range date_spec");
    const std::array<std::pair<bool, std::string_view>, 4> needs{
        {{has("start"), "start"},
         {has("end"), "end"},
         {has("start") || has("end"), "start or end"},
         {!element.child("date_spec").empty(), "<date_spec>"}}};
    if (operation && !needs.at(*operation).first)
        note_issue(element, ParseIssue::Kind::value,
                   fmt::format("this <date_expression> has no {}", needs.at(*operation).second));
}

void Reader::check_bundle(Element element, const std::vector<Setting>& options) {
    if (element.child("primitive").empty() || find_setting(options, "ip-range-start") != nullptr)
        return;
    const auto* per_host = find_setting(options, "replicas-per-host");
    const bool has_port = find_setting(options, "control-port") != nullptr;
    if (has_port && (per_host == nullptr || parse_integer(per_host->value) <= 1))
        return;
    const std::string id = element.attribute("id").value();
    draft_.note({.message = fmt::format("{} has {}", id,
                                        has_port ? "one control-port for several replicas on a host"
                                                 : "neither ip-range-start nor control-port"),
                 .resources = {id},
                 .span = document_.span(element),
                 .failure = "Pacemaker cannot control the resource inside the containers",
                 .is_certain = !has_port});
}

void Reader::check_utilization(Element element) {
    if (const auto set = element.child("utilization"); !set.child("nvpair").empty())
        draft_.note_utilization(document_.span(set));
    for (const auto set : element.children("utilization"))
        for (const auto pair : set.children("nvpair"))
            if (const auto value = pair.attribute("value");
                !value.empty() && !parse_integer(trim(value.value())))
                draft_.note(
                    {.message = fmt::format("the utilization '{}' is not a whole number", value.value()),
                     .span = document_.span(pair),
                     .failure = "Pacemaker takes its leading digits, or 0",
                     .is_certain = false});
}

} // namespace ocfkit::config::cib
