#pragma once

#include "draft.hpp"

#include <ocfkit/schema/xml.hpp>

#include <unordered_map>
#include <unordered_set>

namespace ocfkit::config::cib {

/// Reads Pacemaker's CIB XML, from schema 1.0 on. It refuses what it would otherwise have to guess at.
class Reader {
public:
    Reader(const schema::XmlDocument& document, Draft& draft)
        : document_(document), draft_(draft), cluster_(draft.cluster), budget_(draft.budget) {}

    /// Reads a whole CIB; or a part of one, if other inputs give the rest.
    void read_document();
    /// Reads one section, or one element of a section. False if the element is neither.
    bool read_part(pugi::xml_node element);

private:
    using Element = pugi::xml_node;

    // reader.cpp: the document, and values
    [[nodiscard]] Element configuration() const;
    bool read_section(Element section);
    void read_node(Element element);
    void read_tag(Element element);
    void read_fencing_level(Element element);
    /// The element that an `id-ref` names, or `element` itself without one. Empty if there is none.
    Element follow(Element element);
    SettingSets sets(Element parent, std::string_view name);
    SettingSet setting_set(Element element);
    std::vector<Setting> settings(Element set);
    Rule rule(Element element, int depth = 0);
    Rule expression(Element element, int depth);
    [[nodiscard]] Setting attribute_setting(Element element, pugi::xml_attribute attribute,
                                            std::string name) const;
    [[nodiscard]] Reference reference(Element element, const char* attribute) const;
    std::optional<int> score(Element element);
    bool flag(Element element, const char* attribute, bool otherwise);
    /// The attribute's place among the space-separated `words`, in any letter case. Nothing if it has none.
    std::optional<std::size_t> choice(Element element, const char* attribute, std::string_view words,
                                      ParseIssue::Kind kind = ParseIssue::Kind::value);
    void note_issue(Element element, ParseIssue::Kind kind, std::string message);
    [[noreturn]] void refuse_unknown(Element element) const;

    // resources.cpp
    void read_resource(Element element, std::optional<ResourceId> parent);
    void read_agent(Element element, Resource& resource);
    [[nodiscard]] std::vector<Setting> bundle_options(Element element) const;
    Operation operation(Element element);

    // constraints.cpp
    void read_constraint(Element element);
    Constraint common(Element element);
    Order order(Element element);
    Colocation colocation(Element element);
    Location location(Element element);
    ResourceSet resource_set(Element element);
    void check_attributes(Element element, std::string_view known);
    Role role(Element element, const char* attribute);
    std::optional<Action> action(Element element, const char* attribute);
    std::optional<OrderKind> order_kind(Element element);

    // alerts.cpp
    std::vector<Setting> plain_settings(Element parent, std::string_view name);
    void read_alert(Element element);

    // validity.cpp: what crm_verify refuses, and the model does not keep
    void check_ids(Element sections);
    void check_expression(Element element);
    void check_date(Element element);
    void check_bundle(Element element, const std::vector<Setting>& options);
    void check_utilization(Element element);

    const schema::XmlDocument& document_;
    Draft& draft_;
    Cluster& cluster_;
    ExpansionBudget& budget_;
    std::unordered_multimap<std::string_view, Element> by_id_; ///< filled at the first `id-ref`
    std::unordered_set<std::string> node_names_;
};

/// The child elements, without text between them.
std::vector<pugi::xml_node> elements_in(pugi::xml_node parent);

} // namespace ocfkit::config::cib
