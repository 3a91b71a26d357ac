#include <ocfkit/schema/xml.hpp>

#include "judge.hpp"

#include <fmt/core.h>
#include <future>

namespace ocfkit::schema {
namespace {

/// Below this, a thread costs more than it saves.
constexpr std::size_t least_for_a_thread = 32U << 10U;

/// The readers recurse, and libxml2 has not yet refused a text that nests too deeply for that.
struct DepthCheck final : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& /*node*/) override { return depth() <= deepest_xml; }
};

} // namespace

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

void read_xml(const Source& source, const std::function<void(const XmlDocument&)>& read) {
    if (source.text().size() < least_for_a_thread) {
        read(XmlDocument(source));
        return;
    }
    check_before_parsing(source);
    auto verdict = std::async(std::launch::async | std::launch::deferred, [&] { check_by_parsing(source); });
    try {
        const XmlDocument document(source, XmlDocument::Trust::well_formed);
        if (DepthCheck check; !document.root().traverse(check))
            throw InputError(source.name(), 0, "its elements nest too deeply");
        read(document);
    } catch (const InputError&) {
        verdict.get(); // malformed XML is the cause of whatever else was found
        throw;
    }
    verdict.get();
}

} // namespace ocfkit::schema
