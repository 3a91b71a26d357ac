#include <ocfkit/schema/xml.hpp>

#include "judge.hpp"

#include <fmt/core.h>

namespace ocfkit::schema {

XmlDocument::XmlDocument(const Source& source, Trust trust) : source_(source), origin_{&source} {
    if (trust == Trust::none)
        check_well_formed(source);
    const auto& text = source.text();
    const auto result =
        document_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result)
        throw InputError(source.name(), source.line_of(static_cast<std::size_t>(result.offset)),
                         fmt::format("malformed XML: {}", result.description()));
}

Span XmlDocument::span(pugi::xml_node element) const {
    const auto& text = source_.text();
    const auto start = static_cast<std::size_t>(element.offset_debug() - 1);
    auto end = start;
    // A '>' may stand inside an attribute's value.
    for (; end < text.size() && text[end] != '>'; ++end)
        if (text[end] == '"' || text[end] == '\'')
            end = std::min(text.find(text[end], end + 1), text.size() - 1);
    return between(start, end + 1);
}

Span XmlDocument::span(pugi::xml_node element, pugi::xml_attribute attribute) const {
    if (attribute.empty())
        return {};
    // pugixml parses its copy of the text in place, so a name's address gives its offset.
    const auto& text = source_.text();
    auto start = static_cast<std::size_t>(element.offset_debug() + (attribute.name() - element.name()));
    while (text[start] != '"' && text[start] != '\'')
        ++start;
    const auto end = text.find(text[start], start + 1);
    return between(start + 1, end);
}

std::string_view XmlDocument::required(pugi::xml_node element, const char* attribute) const {
    const std::string_view value = element.attribute(attribute).value();
    if (value.empty())
        throw InputError(span(element),
                         fmt::format("<{}> needs the attribute '{}'", element.name(), attribute));
    return value;
}

} // namespace ocfkit::schema
