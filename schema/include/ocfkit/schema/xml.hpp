#pragma once

#include <ocfkit/base/source.hpp>

#include <pugixml.hpp>

namespace ocfkit::schema {

inline constexpr int deepest_xml = 100;

/// A parsed XML text that can say where each element stands.
class XmlDocument {
public:
    enum class Trust : std::uint8_t {
        none,       ///< libxml2 judges the text first, since pugixml accepts much that is not XML
        well_formed ///< for the data that is compiled in
    };

    /// Throws InputError for what is not well-formed, declares entities or nests too deeply.
    explicit XmlDocument(const Source& source, Trust trust = Trust::none);

    /// For a text that was cut out of another: makes its spans point at `origin` there.
    void report_at(Span origin) { origin_ = origin; }

    [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }
    /// The element's start tag.
    [[nodiscard]] Span span(pugi::xml_node element) const;
    /// The text between an attribute's quotes.
    [[nodiscard]] Span span(pugi::xml_node element, pugi::xml_attribute attribute) const;
    /// The element's first attribute of this name. Throws InputError if it is missing or empty.
    [[nodiscard]] std::string_view required(pugi::xml_node element, const char* attribute) const;

private:
    [[nodiscard]] Span between(std::size_t start, std::size_t end) const {
        return span_between(*origin_.source, origin_.offset + start, origin_.offset + end);
    }

    const Source& source_;
    Span origin_;
    pugi::xml_document document_;
};

/// Holds the first element named `element` against one of our RELAX NG grammars. Throws InputError.
void check_grammar(const Source& source, std::string_view element, std::string_view grammar);

} // namespace ocfkit::schema
