// The only user of toml++.
#include "toml.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

// toml++ 3.3 asserts things of bad input just before it reports them, and under NDEBUG has the compiler
// assume them.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

namespace ocfkit::config {
namespace {

[[noreturn]] void refuse_depth(const Source& source, std::size_t offset) {
    throw InputError(source.name(), source.line_of(offset),
                     fmt::format("values nest deeper than the limit of {}", deepest_tree));
}

std::string_view opening_quotes(std::string_view text) {
    return text.substr(0, text.starts_with(R"(""")") || text.starts_with("'''") ? 3 : 1);
}

/// The offset after the string that begins at `at`.
std::size_t end_of_string(std::string_view text, std::size_t at) {
    const auto quotes = opening_quotes(text.substr(at));
    for (at += quotes.size(); at < text.size() && !text.substr(at).starts_with(quotes); ++at)
        at += quotes[0] == '"' && text[at] == '\\' ? 1U : 0U;
    at = std::min(at + quotes.size(), text.size());
    while (quotes.size() == 3 && at < text.size() && text[at] == quotes[0])
        ++at;
    return at;
}

/// toml++ limits the nesting of values, but recurses for each part of a dotted key.
void check_dotted_keys(const Source& source) {
    const std::string_view text = source.text();
    int dots = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"' || letter == '\'') {
            at = end_of_string(text, at) - 1;
        } else if (letter == '#') {
            at = std::min(text.find('\n', at), text.size());
            dots = 0;
        } else if (letter == '\n' || letter == ',' || letter == '=') {
            dots = 0;
        } else if (letter == '.' && ++dots > deepest_tree) {
            refuse_depth(source, at);
        }
    }
}

Span span_of(const Source& source, const toml::source_region& region) {
    const auto start = source.offset_of({region.begin.line, region.begin.column});
    return span_between(source, start,
                        std::max(start, source.offset_of({region.end.line, region.end.column})));
}

Tree convert(const Source& source, const toml::node& node, int depth) {
    Tree tree{.kind = Tree::Kind::other, .span = span_of(source, node.source())};
    if (depth > deepest_tree)
        refuse_depth(source, tree.span.offset);
    if (const auto* table = node.as_table()) {
        tree.kind = Tree::Kind::table;
        for (const auto& [key, value] : *table) {
            auto& child = tree.children.emplace_back(convert(source, value, depth + 1));
            child.key = key.str();
            child.key_span = span_of(source, key.source());
        }
        std::ranges::stable_sort(tree.children, {}, [](const Tree& child) { return child.key_span.offset; });
    } else if (const auto* list = node.as_array()) {
        tree.kind = Tree::Kind::list;
        for (const auto& item : *list)
            tree.children.push_back(convert(source, item, depth + 1));
    } else if (const auto* text = node.as_string()) {
        tree.kind = Tree::Kind::text;
        tree.text = text->get();
        tree.span = span_between(source, tree.span.offset, end_of_string(source.text(), tree.span.offset));
    } else if (const auto* flag = node.as_boolean()) {
        tree.kind = Tree::Kind::boolean;
        tree.text = flag->get() ? "true" : "false";
    } else if (node.is_number()) {
        tree.kind = Tree::Kind::number;
        tree.text = node.is_integer() ? std::to_string(node.as_integer()->get())
                                      : fmt::format("{}", node.as_floating_point()->get());
    }
    return tree;
}

} // namespace

std::vector<Span> places_in_toml_text(const Tree& text) {
    const auto written = text.span.text();
    const auto quotes = opening_quotes(written);
    const bool has_escapes = quotes == "\"" || quotes == R"(""")";
    auto at = quotes.size();
    const auto rest = [&] { return written.substr(std::min(at, written.size())); };
    if (quotes.size() == 3)
        at += rest().starts_with("\r\n") ? 2U : rest().starts_with('\n') ? 1U : 0U;
    std::vector<Span> places;
    places.reserve(text.text.size());
    while (places.size() < text.text.size()) {
        std::size_t length = rest().starts_with("\r\n") ? 2 : 1;
        std::size_t bytes = 1;
        if (has_escapes && rest().size() > 1 && rest()[0] == '\\') {
            const char letter = rest()[1];
            if (blanks.find(letter) != std::string_view::npos) {
                at = written.find_first_not_of(blanks, at + 1);
                continue;
            }
            length = letter == 'u' ? 6 : letter == 'U' ? 10 : 2;
            while ((static_cast<unsigned char>(text.text[places.size() + bytes]) & 0xC0U) == 0x80U)
                ++bytes;
        }
        const auto start = text.span.end() - rest().size();
        places.insert(places.end(), bytes,
                      span_between(*text.span.source, start, start + std::min(length, rest().size())));
        at += length;
    }
    return places;
}

Tree parse_toml(const Source& source) {
    check_dotted_keys(source);
    try {
        return convert(source, toml::parse(source.text()), 0);
    } catch (const toml::parse_error& error) {
        // What it saw instead may be part of a password.
        const auto cause = error.description();
        throw InputError(source.name(), error.source().begin.line,
                         fmt::format("malformed TOML: {}", cause.substr(0, cause.find(", saw"))));
    }
}

} // namespace ocfkit::config
