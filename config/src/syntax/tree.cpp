#include <ocfkit/config/tree.hpp>

#include <ocfkit/base/suggest.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config {
namespace {

void expect(const Tree& tree, Tree::Kind kind, std::string_view words) {
    if (tree.kind != kind)
        throw InputError(
            tree.span, fmt::format("{} must be {}", tree.key.empty() ? "this" : "'" + tree.key + "'", words));
}

} // namespace

const Tree* Tree::find(std::string_view name) const {
    const auto found = std::ranges::find(children, name, &Tree::key);
    return found != children.end() ? &*found : nullptr;
}

const std::string& Tree::as_text() const {
    expect(*this, Kind::text, "a text");
    return text;
}

std::span<const Tree> Tree::as_list() const {
    expect(*this, Kind::list, "a list");
    return children;
}

std::span<const Tree> Tree::as_table() const {
    expect(*this, Kind::table, "a table");
    return children;
}

std::vector<std::string> Tree::as_texts() const {
    std::vector<std::string> texts;
    for (const auto& item : as_list())
        texts.push_back(item.as_text());
    return texts;
}

const Tree& Tree::required(std::string_view name) const {
    expect(*this, Kind::table, "a table");
    const auto* found = find(name);
    if (found == nullptr)
        throw InputError(span, fmt::format("'{}' is missing", name));
    return *found;
}

void Tree::allow_only(std::string_view known) const {
    for (const auto& child : as_table())
        if (!is_one_of(child.key, known)) {
            const auto names = split(known);
            throw InputError(child.key_span,
                             fmt::format("there is no key '{}'{}", child.key,
                                         did_you_mean(child.key, {names.begin(), names.end()})));
        }
}

void Tree::check_version() const {
    if (const auto* version = find("version");
        version != nullptr && (version->kind != Kind::number || version->text != "1"))
        throw InputError(version->span, "this release reads only version = 1");
}

} // namespace ocfkit::config
