#include "coverage.hpp"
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
    const auto box = [&](std::string_view name, const std::string& kind, bool is_unchecked) {
        const auto text = label(name, is_unchecked ? kind + ", no profile" : kind);
        body_ += is_dot ? fmt::format("    r{} [label=\"{}\"{}]\n", vertices_, text,
                                      is_unchecked ? " style=\"rounded,dashed\"" : "")
                        : fmt::format("    r{}[\"{}\"]\n", vertices_, text);
        if (!is_dot && is_unchecked)
            body_ += fmt::format("    style r{} stroke-dasharray:4\n", vertices_);
        return vertices_++;
    };
    const auto& structure = result.model->structure;
    std::vector<std::size_t> numbers(structure.size());
    for (const auto id : structure.leaves()) {
        const auto& agent = structure.agent_of(id);
        numbers[id] =
            box(structure[id].id, agent.substr(agent.rfind(':') + 1), lacks_profile(*result.model, id));
    }
    for (const auto& workload : result.cluster->workloads)
        box(workload.id, "", false);
    for (const auto& guest : result.cluster->surroundings.guests)
        box(guest.id, "", false);
    for (const auto& dependency : result.dependencies) {
        const auto upper = numbers[dependency.upper];
        const auto lower = numbers[dependency.lower];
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
