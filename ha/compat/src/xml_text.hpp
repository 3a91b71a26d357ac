#pragma once

#include <ocfkit/base/text.hpp>

#include <pugixml.hpp>

namespace ocfkit::ha {

using XmlAttributes = std::initializer_list<std::pair<const char*, std::string>>;

/// Agents search the text line by line, so the order of the attributes matters.
inline pugi::xml_node add_element(pugi::xml_node parent, const char* name, XmlAttributes attributes = {}) {
    auto element = parent.append_child(name);
    for (const auto& [key, value] : attributes)
        element.append_attribute(key) = value.c_str();
    return element;
}

inline std::string truth(bool value) {
    return value ? "true" : "false";
}

/// Laid out as Pacemaker does.
inline std::string xml_text(pugi::xml_node element) {
    struct Writer : pugi::xml_writer {
        void write(const void* data, std::size_t size) override {
            text.append(static_cast<const char*>(data), size);
        }
        std::string text;
    } writer;
    element.print(writer, "  ");
    return replace_all(std::move(writer.text), " />\n", "/>\n");
}

} // namespace ocfkit::ha
