#include "wording.hpp"

#include <cctype>
#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

/// Graphviz reads backslashes and entities in a label.
std::string for_dot(std::string_view text) {
    return replace_all(replace_all(replace_all(safe(text), "\\", "\\\\"), "\"", "\\\""), "&", "&amp;");
}

/// Mermaid reads HTML, Markdown and its own entities in one.
std::string for_mermaid(std::string_view text) {
    std::string escaped;
    for (const char letter : safe(text))
        if (const auto byte = static_cast<unsigned char>(letter);
            byte >= 0x80 || std::isalnum(byte) != 0 ||
            std::string_view(" /.,:-").find(letter) != std::string_view::npos)
            escaped += letter;
        else
            escaped += fmt::format("#{};", byte);
    return escaped;
}

std::string shortfall(const Dependency& dependency) {
    if (!dependency.ordered && !dependency.placed)
        return "no order, no colocation";
    return !dependency.ordered ? "no order" : !dependency.placed ? "no colocation" : "";
}

} // namespace

void Drawing::add(const LintResult& result) {
    const bool is_dot = language_ == Language::dot;
    const auto label = [&](std::string_view first, std::string_view second) {
        const auto escape = is_dot ? for_dot : for_mermaid;
        return second.empty() ? escape(first) : escape(first) + (is_dot ? "\\n" : "<br>") + escape(second);
    };
    std::unordered_map<config::ResourceId, std::size_t> numbers;
    const auto vertex = [&](config::ResourceId id) {
        const auto [place, is_new] = numbers.emplace(id, vertices_);
        if (is_new) {
            const auto& resource = result.cluster->resources[id];
            const auto text =
                label(resource.id, std::string_view(resource.agent).substr(resource.agent.rfind(':') + 1));
            body_ += is_dot ? fmt::format("    r{} [label=\"{}\"]\n", vertices_, text)
                            : fmt::format("    r{}[\"{}\"]\n", vertices_, text);
            ++vertices_;
        }
        return place->second;
    };
    for (const auto& dependency : result.dependencies) {
        const auto upper = vertex(dependency.upper);
        const auto lower = vertex(dependency.lower);
        const bool is_missing = !dependency.ordered || !dependency.placed;
        const auto text =
            label(dependency.what + (dependency.promoted ? ", promoted" : ""), shortfall(dependency));
        if (is_dot)
            body_ += fmt::format("    r{} -> r{} [label=\" {}\"{}{}]\n", upper, lower, text,
                                 dependency.soft ? " style=dashed" : "",
                                 is_missing ? " color=red fontcolor=red penwidth=2" : "");
        else
            body_ +=
                fmt::format("    r{} {}|\"{}\"| r{}\n", upper, dependency.soft ? "-.->" : "-->", text, lower);
        if (!is_dot && is_missing)
            body_ += fmt::format("    linkStyle {} stroke:red,color:red,stroke-width:2px\n", edges_);
        ++edges_;
    }
}

std::string Drawing::text() const {
    if (language_ == Language::mermaid)
        return "flowchart TB\n" + body_;
    return "digraph stacks {\n    node [shape=box style=rounded fontname=\"sans-serif\" fontsize=11]\n"
           "    edge [fontname=\"sans-serif\" fontsize=10]\n" +
           body_ + "}\n";
}

} // namespace ocfkit::lint
