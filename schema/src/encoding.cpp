#include <ocfkit/schema/encoding.hpp>

#include "libxml2.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <pugixml.hpp>
#include <utility>

namespace ocfkit::schema {
namespace {

using Converter = std::unique_ptr<xmlCharEncodingHandler, int (*)(xmlCharEncodingHandler*)>;

/// Empty for UTF-8, which is told without loading libxml2.
std::string encoding_of(std::string_view bytes) {
    if (bytes.starts_with("<?xml")) {
        pugi::xml_document head;
        head.load_buffer(bytes.data(), std::min(bytes.find('>'), bytes.size() - 1) + 1,
                         pugi::parse_declaration | pugi::parse_fragment, pugi::encoding_utf8);
        auto declared = lower(head.first_child().attribute("encoding").value());
        // A declaration that can be read as single bytes is not UTF-16, whatever it says.
        return declared.starts_with("utf") ? "" : declared;
    }
    // UTF-8 text holds none of these bytes, and UTF-16 begins with one.
    if (bytes.substr(0, 2).find_first_of(std::string_view("\0\xFE\xFF", 3)) == npos)
        return "";
    const auto detected = libxml2().xmlDetectCharEncoding(reinterpret_cast<const xmlChar*>(bytes.data()),
                                                          static_cast<int>(bytes.size()));
    const Converter converter(libxml2().xmlGetCharEncodingHandler(detected), libxml2().xmlCharEncCloseFunc);
    return converter ? lower(converter->name) : "";
}

/// `step` is xmlCharEncInFunc or xmlCharEncOutFunc.
std::string convert(const std::string& name, std::string_view bytes, const std::string& encoding,
                    decltype(&xmlCharEncInFunc) step) {
    const auto& xml = libxml2();
    const Converter converter(xml.xmlFindCharEncodingHandler(encoding.c_str()), xml.xmlCharEncCloseFunc);
    if (!converter)
        throw InputError(name, 1, fmt::format("the encoding '{}' is not known", encoding));
    const auto from = own(xml.xmlBufferCreate(), xml.xmlBufferFree);
    const auto to = own(xml.xmlBufferCreate(), xml.xmlBufferFree);
    if (xml.xmlBufferAdd(from.get(), reinterpret_cast<const xmlChar*>(bytes.data()),
                         static_cast<int>(bytes.size())) != 0)
        throw std::bad_alloc();
    // libxml2 would print the faulty bytes, which may belong to a password.
    const auto report = std::exchange(*xml.__xmlStructuredError(), [](void*, auto*) {});
    for (unsigned left = 0; from->use != 0 && from->use != left;) {
        left = from->use;
        step(converter.get(), to.get(), from.get());
    }
    *xml.__xmlStructuredError() = report;
    std::string text(reinterpret_cast<const char*>(to->content), to->use);
    if (from->use != 0)
        throw InputError(name, static_cast<unsigned>(std::ranges::count(text, '\n')) + 1,
                         fmt::format("the text is not valid {}", encoding));
    return text;
}

} // namespace

std::unique_ptr<Source> decode(std::string name, std::string bytes) {
    auto encoding = encoding_of(bytes);
    if (!encoding.empty())
        bytes = convert(name, bytes, encoding, libxml2().xmlCharEncInFunc);
    return std::make_unique<Source>(std::move(name), std::move(bytes), std::move(encoding));
}

std::string encode(const Source& source) {
    auto text = std::string(source.had_byte_order_mark() ? byte_order_mark : "") + source.text();
    if (source.encoding().empty())
        return text;
    return convert(source.name(), text, source.encoding(), libxml2().xmlCharEncOutFunc);
}

} // namespace ocfkit::schema
