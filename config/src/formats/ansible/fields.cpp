#include "fields.hpp"

#include "formats/script/scanning.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/suggest.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::ansible {
namespace {

std::string required_text(const Tree& value) {
    return is_scalar(value) ? *text_of(value) : value.as_text();
}

/// Both, if only a line's end and a key can stand between them.
Span joined(Span first, Span last) {
    const bool is_near =
        first && first.end() <= last.offset &&
        split(span_between(*last.source, first.end(), last.offset).text().substr(0, 200)).size() < 5 &&
        last.offset - first.end() < 200;
    return is_near ? first.through(last) : last;
}

} // namespace

Fields::Fields(const Tree& table, std::string_view keys, Draft& draft) : table_(&table), draft_(&draft) {
    for (const auto& entry : table.as_table())
        if (!keys.empty() && !is_one_of(entry.key, keys)) {
            const auto known = split(keys);
            draft.note({ParseIssue::Kind::name,
                        fmt::format("the ha_cluster role has no key '{}' here{}", entry.key,
                                    did_you_mean(entry.key, {known.begin(), known.end()})),
                        {},
                        entry.key_span,
                        "the role ignores it",
                        "",
                        false});
        }
}

const Tree* Fields::find(std::string_view key) const {
    const auto* value = table_->find(key);
    return value != nullptr && value->kind != Tree::Kind::other ? value : nullptr;
}

bool Fields::is_unknown(const Tree& value) const {
    for (auto at = value.text.find("{{"); at != npos; at = value.text.find("{{", at + 2)) {
        auto expression = std::string_view(value.text).substr(at + 2);
        expression.remove_prefix(std::min(expression.find_first_not_of(" (["), expression.size()));
        draft_->note_unknown(std::string(expression.substr(0, script::name_length(expression))), value.span);
    }
    return has_placeholder(value.text);
}

std::optional<Fields> Fields::table(std::string_view key, std::string_view keys) const {
    const auto* value = find(key);
    return value != nullptr && !is_unknown(*value) ? std::optional(Fields(*value, keys, *draft_))
                                                   : std::nullopt;
}

std::span<const Tree> Fields::list(std::string_view key) const {
    const auto* value = find(key);
    return value != nullptr && !is_unknown(*value) ? value->as_list() : std::span<const Tree>();
}

std::vector<Fields> Fields::tables(std::string_view key, std::string_view keys) const {
    std::vector<Fields> all;
    for (const auto& item : list(key))
        if (!is_unknown(item))
            all.emplace_back(item, keys, *draft_);
    return all;
}

std::string Fields::text(std::string_view key) const {
    return find(key) != nullptr ? name(key).id : "";
}

Reference Fields::name(std::string_view key) const {
    const auto& value = table_->required(key);
    Reference name{required_text(value), span(key)};
    if (!is_unknown(value) && name.id.empty())
        throw InputError(value.span, fmt::format("'{}' is empty", key));
    return name;
}

std::vector<Reference> Fields::names(std::string_view key) const {
    std::vector<Reference> all;
    for (const auto& item : list(key))
        if (is_unknown(item) || !required_text(item).empty())
            all.push_back({required_text(item), item.span});
    return all;
}

Setting Fields::setting(std::string name, const Tree& value, Span start) const {
    // A password that is not known is as good as any, and the place of one that is known is not shown.
    if (is_secret_name(name))
        return {std::move(name), required_text(value), start, {}, has_placeholder(value.text)};
    return {std::move(name), required_text(value), joined(start, value.span), value.span, is_unknown(value)};
}

void Fields::add_option(std::string_view key, std::string name, std::vector<Setting>& options) const {
    if (const auto* value = find(key))
        options.push_back(setting(std::move(name), *value, value->key_span));
}

std::vector<Setting> Fields::pairs_in(std::span<const Tree> items) const {
    if (items.size() > most_settings_in_one_place)
        refuse_many_settings(items.front().span);
    std::vector<Setting> all;
    for (const auto& item : items) {
        if (is_unknown(item))
            continue;
        const auto name = Fields(item, "name value", *draft_).name("name");
        if (auto pair = setting(name.id, item.required("value"), name.span);
            !pair.value.empty() && !has_placeholder(pair.name))
            all.push_back(std::move(pair));
    }
    return all;
}

std::vector<Setting> Fields::first_set(std::string_view key) const {
    const auto sets = tables(key, "attrs");
    if (sets.size() > 1)
        draft_->note({ParseIssue::Kind::value,
                      fmt::format("the ha_cluster role applies only the first set of {}", key),
                      {},
                      sets[1].span(),
                      "the values of this set never reach the cluster",
                      "move them into the first 'attrs'",
                      false});
    return sets.empty() ? std::vector<Setting>() : sets[0].pairs("attrs");
}

Span Fields::span(std::string_view key) const {
    const auto* entry =
        key.empty() && !table_->children.empty() ? table_->children.data() : table_->find(key);
    if (entry == nullptr)
        return table_->span;
    return is_scalar(*entry) ? joined(entry->key_span, entry->span) : entry->key_span;
}

} // namespace ocfkit::config::ansible
