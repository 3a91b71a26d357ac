#pragma once

#include <ocfkit/config/read.hpp>
#include <ocfkit/schema/xml.hpp>

#include <unordered_map>

namespace ocfkit::config::cib {

/// Reads Pacemaker's CIB XML, from schema 1.0 on. It refuses what it would otherwise have to guess at.
class Reader {
public:
    explicit Reader(const Source& source) : document_(source) {}
    Cluster read() &&;

private:
    using Element = pugi::xml_node;

    // reader.cpp: the document, and values
    [[nodiscard]] Element configuration() const;
    void read_nodes(Element nodes);
    void read_tags(Element tags);
    /// The element that an `id-ref` names, or `element` itself without one. Empty if there is none.
    Element follow(Element element);
    SettingSets sets(Element parent, std::string_view name);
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
                                      Slip::Kind kind = Slip::Kind::value);
    void note_slip(Element element, Slip::Kind kind, std::string message);
    [[noreturn]] void refuse_unknown(Element element) const;

    // resources.cpp
    void read_resource(Element element, std::optional<ResourceId> parent);
    void read_agent(Element element, Resource& resource);
    void read_bundle(Element element, Resource& resource) const;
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

    schema::XmlDocument document_;
    Cluster cluster_;
    ExpansionBudget budget_;
    std::unordered_multimap<std::string_view, Element> by_id_; ///< filled at the first `id-ref`
};

/// The child elements, without text between them.
std::vector<pugi::xml_node> elements_in(pugi::xml_node parent);

} // namespace ocfkit::config::cib
