#include "reader.hpp"

#include "syntax/vocabulary.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::cib {
namespace {

/// Schema 3.7 brought the role name Promoted.
bool predates_promoted(std::string_view schema) {
    const auto parts = split(schema, "-.");
    const auto number = [&](std::size_t at) { return parse_integer(parts[at]).value_or(0); };
    return parts.size() == 3 && std::pair(number(1), number(2)) < std::pair<std::int64_t, std::int64_t>(3, 7);
}

/// The oldest release that has this feature set.
std::optional<Version> release_with(std::string_view feature_set) {
    const auto parts = split(feature_set, ".");
    if (parts.size() < 2 || parts[0] != "3")
        return std::nullopt;
    const auto minor = parse_integer(parts[1]).value_or(0);
    if (minor >= 20)
        return Version{3, 0, 0};
    return minor == 0 ? Version{1, 1, 0} : Version{2, minor >= 10 ? 1 : 0, 0};
}

void index_ids(pugi::xml_node element, std::unordered_multimap<std::string_view, pugi::xml_node>& by_id) {
    if (const auto id = element.attribute("id"))
        by_id.emplace(id.value(), element);
    for (const auto child : element.children())
        index_ids(child, by_id);
}

} // namespace

std::vector<pugi::xml_node> elements_in(pugi::xml_node parent) {
    std::vector<pugi::xml_node> elements;
    for (const auto child : parent.children())
        if (child.type() == pugi::node_element)
            elements.push_back(child);
    return elements;
}

void Reader::read_document() {
    const auto root = document_.root();
    if (cluster_.sources.size() > 1 && read_part(root))
        return;
    const auto sections = configuration();
    cluster_.old_role_names =
        cluster_.old_role_names || predates_promoted(root.attribute("validate-with").value());
    for (const auto section : elements_in(sections))
        if (!read_section(section))
            refuse_unknown(section);
    if (std::string_view(root.attribute("validate-with").value()) != "none")
        check_ids(sections);
    const auto tells_more = [](const SettingSet& set) {
        return find_setting(set.settings, "dc-version") != nullptr;
    };
    if (!cluster_.versions.pacemaker && std::ranges::none_of(cluster_.properties, tells_more))
        cluster_.versions.pacemaker = release_with(root.attribute("crm_feature_set").value());
}

bool Reader::read_section(Element section) {
    const std::string_view name = section.name();
    const auto append = [&](SettingSets& to, std::string_view kind) {
        std::ranges::move(sets(section, kind), std::back_inserter(to));
    };
    if (name == "crm_config")
        append(cluster_.properties, "cluster_property_set");
    else if (name == "rsc_defaults")
        append(cluster_.resource_defaults, "meta_attributes");
    else if (name == "op_defaults")
        append(cluster_.operation_defaults, "meta_attributes");
    else if (name == "nodes")
        std::ranges::for_each(section.children("node"), [this](Element element) { read_node(element); });
    else if (name == "tags")
        std::ranges::for_each(section.children("tag"), [this](Element element) { read_tag(element); });
    else if (name == "resources")
        std::ranges::for_each(elements_in(section), [this](Element element) { read_resource(element, {}); });
    else if (name == "constraints")
        std::ranges::for_each(elements_in(section), [this](Element element) { read_constraint(element); });
    else if (name == "fencing-topology")
        std::ranges::for_each(elements_in(section), [this](Element element) { read_fencing_level(element); });
    else if (name == "alerts")
        std::ranges::for_each(section.children("alert"), [this](Element element) { read_alert(element); });
    else if (name != "acls")
        return false;
    else if (!elements_in(section).empty())
        draft_.note_unmodelled("access control", document_.span(section), Unmodelled::Needs::access_control);
    if (name == "constraints" || (name == "resources" && !section.parent().parent().empty()))
        draft_.offer({Dialect::cib, document_.span(section)}, name == "constraints");
    return true;
}

bool Reader::read_part(Element element) {
    const std::string_view name = element.name();
    if (is_one_of(name, "primitive group clone master bundle template"))
        read_resource(element, {});
    else if (is_one_of(name, "rsc_order rsc_colocation rsc_location rsc_ticket"))
        read_constraint(element);
    else if (name == "node")
        read_node(element);
    else if (name == "tag")
        read_tag(element);
    else if (name == "alert")
        read_alert(element);
    else if (name == "cluster_property_set")
        cluster_.properties.push_back(setting_set(element));
    else if (name == "meta_attributes") // crm does not say which defaults these are; their names do not clash
        cluster_.operation_defaults.push_back(cluster_.resource_defaults.emplace_back(setting_set(element)));
    else
        return read_section(element) || is_one_of(name, "acl_role acl_user acl_target acl_group");
    return true;
}

Reader::Element Reader::configuration() const {
    const auto root = document_.root();
    const std::string_view name = root.name();
    if (is_one_of(name, "resources constraints primitive group clone"))
        throw OtherKindOfFile(
            document_.span(root),
            fmt::format("<{}> is only part of a CIB; lint all that 'cibadmin --query' prints, "
                        "or all parts with --one-cluster",
                        name));
    if (name != "cib" && (name != "configuration" || root.child("resources").empty()))
        throw OtherKindOfFile(document_.span(root),
                              fmt::format("not a Pacemaker CIB: the root is <{}>, not <cib>", name));
    if (std::string_view(root.attribute("validate-with").value()).ends_with("-0.6"))
        throw InputError(document_.span(root), "schema 0.6 is too old; convert it with 'cibadmin --upgrade'");
    const auto found = name == "cib" ? root.child("configuration") : root;
    if (found.empty())
        throw InputError(document_.span(root), "the CIB has no <configuration>");
    if (const auto second = found.next_sibling("configuration"))
        throw InputError(document_.span(second), "the CIB has a second <configuration>");
    return found;
}

void Reader::read_node(Element element) {
    Node node{.id = element.attribute("id").value()};
    node.name = element.attribute("uname").as_string(node.id.c_str());
    // Schema 1.0 had "normal", and an upgrade rewrites it.
    if (choice(element, "type", "remote member ping normal") == 0U)
        node.kind = "remote";
    if (!node_names_.insert(lower(node.name)).second)
        draft_.note({.message = fmt::format("the node '{}' is listed twice", node.name),
                     .span = document_.span(element),
                     .failure = "Pacemaker takes one entry for a node that is lost, and may fence it",
                     .advice = "remove the stale entry",
                     .is_certain = false});
    check_utilization(element);
    draft_.add_node(std::move(node), sets(element, "instance_attributes"), document_.span(element));
}

void Reader::read_tag(Element element) {
    Tag tag{.id = std::string(document_.required(element, "id")), .span = document_.span(element)};
    for (const auto member : element.children("obj_ref"))
        tag.members.push_back(reference(member, "id"));
    draft_.add(std::move(tag));
}

void Reader::read_fencing_level(Element element) {
    if (std::string_view(element.name()) != "fencing-level")
        refuse_unknown(element);
    check_attributes(element, "target target-pattern target-attribute target-value index devices");
    const auto index = parse_integer(trim(document_.required(element, "index"))).value_or(0);
    FencingLevel level{.target = element.attribute("target").value(),
                       .target_pattern = element.attribute("target-pattern").value(),
                       .index = static_cast<int>(std::clamp<std::int64_t>(index, 0, infinity)),
                       .span = document_.span(element)};
    if (const auto name = element.attribute("target-attribute"))
        level.target_attribute = {name.value(), element.attribute("target-value").value(), level.span};
    for (const auto device : split(document_.required(element, "devices"), ", "))
        level.devices.push_back({std::string(device), level.span});
    budget_.spend(level.devices.size(), level.span);
    cluster_.fencing_levels.push_back(std::move(level));
}

Reader::Element Reader::follow(Element element) {
    const auto target = element.attribute("id-ref");
    if (target.empty())
        return element;
    if (by_id_.empty())
        index_ids(document_.root().child("configuration").empty() ? document_.root() : configuration(),
                  by_id_);
    for (auto [found, end] = by_id_.equal_range(target.value()); found != end; ++found)
        if (std::string_view(found->second.name()) == element.name())
            return found->second;
    draft_.note_dangling(reference(element, "id-ref"));
    return {};
}

SettingSets Reader::sets(Element parent, std::string_view name) {
    SettingSets found;
    std::size_t count = 0;
    for (const auto child : parent.children()) {
        const auto element = child.name() == name ? follow(child) : Element();
        if (element.empty())
            continue;
        const auto& set = found.emplace_back(setting_set(element));
        count += std::max<std::size_t>(set.settings.size(), 1);
        if (count > most_settings_in_one_place)
            refuse_many_settings(document_.span(child));
    }
    return found;
}

SettingSet Reader::setting_set(Element element) {
    SettingSet set{settings(element), score(element).value_or(0)};
    if (element.attribute("id").value() == bootstrap_id)
        set.score = overriding;
    // Several rules in one set are alternatives.
    for (const auto condition : element.children("rule")) {
        if (!set.rule)
            set.rule = Rule{.kind = Rule::Kind::any_of, .span = document_.span(condition)};
        set.rule->parts.push_back(rule(condition));
    }
    return set;
}

std::vector<Setting> Reader::settings(Element set) {
    std::vector<Setting> found;
    for (const auto child : set.children()) {
        const std::string_view kind = child.name();
        if (kind != "nvpair" && kind != "rule" && !kind.empty())
            refuse_unknown(child);
        const auto pair = kind == "nvpair" ? follow(child) : Element();
        if (pair.empty())
            continue;
        // A reference may give the value another name.
        const auto name = document_.required(child.attribute("name").empty() ? pair : child, "name");
        auto setting = attribute_setting(pair, pair.attribute("value"), std::string(name));
        budget_.spend(1 + (setting.value.size() / 64), setting.span);
        if (setting.value != "#default")
            found.push_back(std::move(setting));
    }
    return found;
}

Rule Reader::rule(Element element, int depth) {
    Rule read{.kind = Rule::Kind::unknowable, .span = document_.span(element)};
    if (depth > schema::deepest_xml)
        throw InputError(read.span, "rules refer to each other in a loop");
    element = follow(element);
    if (element.empty())
        return read;
    read.kind = choice(element, "boolean-op", "and or") == 1U ? Rule::Kind::any_of : Rule::Kind::all_of;
    for (const auto part : elements_in(element))
        read.parts.push_back(expression(part, depth));
    return read;
}

Rule Reader::expression(Element element, int depth) {
    const std::string_view name = element.name();
    const auto text = [&](const char* attribute) {
        return std::string(element.attribute(attribute).value());
    };
    Rule read{.kind = Rule::Kind::unknowable, .span = document_.span(element)};
    budget_.spend(10, read.span);
    if (name == "rule")
        return rule(element, depth + 1);
    check_expression(element);
    if (name == "expression" && !is_one_of(text("value-source"), "param meta")) {
        if (choice(element, "operation", "eq ne lt lte gt gte defined not_defined"))
            read.kind = Rule::Kind::attribute;
        read.subject = document_.required(element, "attribute");
        read.comparison = lower(document_.required(element, "operation"));
        read.value = text("value");
        read.value_type = lower(text("type"));
    } else if (name == "rsc_expression") {
        read.kind = Rule::Kind::agent;
        read.subject = fmt::format("{}:{}:{}", text("class"), text("provider"), text("type"));
    } else if (name == "op_expression") {
        read.kind = Rule::Kind::operation;
        read.subject = text("name");
        read.value = text("interval");
    }
    return read;
}

Setting Reader::attribute_setting(Element element, pugi::xml_attribute attribute, std::string name) const {
    return {std::move(name), attribute.value(), document_.span(element), document_.span(element, attribute)};
}

Reference Reader::reference(Element element, const char* attribute) const {
    return {std::string(document_.required(element, attribute)), document_.span(element)};
}

std::optional<int> Reader::score(Element element) {
    const auto attribute = element.attribute("score");
    if (attribute.empty())
        return std::nullopt;
    const auto value = parse_score(attribute.value());
    if (!value)
        note_issue(element, ParseIssue::Kind::value, not_a_score(attribute.value()));
    return value.value_or(0);
}

bool Reader::flag(Element element, const char* attribute, bool otherwise) {
    const auto given = element.attribute(attribute);
    const auto value = given.empty() ? otherwise : parse_boolean(given.value());
    if (!value)
        note_issue(element, ParseIssue::Kind::value,
                   fmt::format("{} '{}' is not true or false", attribute, given.value()));
    return value.value_or(false);
}

std::optional<std::size_t> Reader::choice(Element element, const char* attribute, std::string_view words,
                                          ParseIssue::Kind kind) {
    const auto given = element.attribute(attribute);
    if (given.empty())
        return std::nullopt;
    const auto place = place_among(given.value(), words);
    if (!place)
        note_issue(element, kind, not_among(attribute, given.value(), words));
    return place;
}

void Reader::note_issue(Element element, ParseIssue::Kind kind, std::string message) {
    ParseIssue issue{kind, std::move(message), {}, document_.span(element)};
    for (const char* name : {"rsc", "with-rsc", "first", "then"})
        if (const auto named = element.attribute(name))
            issue.resources.emplace_back(named.value());
    for (const auto member : element.children("resource_ref"))
        issue.resources.emplace_back(member.attribute("id").value());
    draft_.note(std::move(issue));
}

void Reader::refuse_unknown(Element element) const {
    throw InputError(document_.span(element),
                     fmt::format("<{}> cannot stand inside <{}>", element.name(), element.parent().name()));
}

} // namespace ocfkit::config::cib
