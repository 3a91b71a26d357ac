// Edits well-formed XML as text, so that all other bytes stay as they are.
#include "dialects.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/config/settings.hpp>

#include <fmt/core.h>

namespace ocfkit::config::edit {
namespace {

std::string escaped(const std::string& text) {
    return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), "\"", "&quot;");
}

/// The offset after the tag, comment or other markup that begins at `at`.
std::size_t after_markup(std::string_view text, std::size_t at) {
    using Pair = std::pair<std::string_view, std::string_view>;
    for (const auto& [opener, closer] : {Pair("<!--", "-->"), Pair("<![CDATA[", "]]>"), Pair("<?", "?>")})
        if (text.substr(at).starts_with(opener))
            return text.find(closer, at + opener.size()) + closer.size();
    for (; text[at] != '>'; ++at)
        if (text[at] == '"' || text[at] == '\'')
            at = text.find(text[at], at + 1);
    return at + 1;
}

class StartTag {
public:
    explicit StartTag(Span tag) : tag_(tag) {}

    std::vector<Replacement> replacements;

    /// An attribute's value, as it is written.
    [[nodiscard]] std::optional<std::string_view> operator[](std::string_view name) const {
        const auto found = find(name);
        return found ? std::optional(found->value.text()) : std::nullopt;
    }

    void set(std::string_view name, std::string_view value) {
        const auto inside = tag_.text().substr(0, tag_.length - (tag_.text().ends_with("/>") ? 2 : 1));
        const auto end = inside.find_last_of("\"'");
        if (const auto found = find(name))
            replacements.push_back({found->value, std::string(value)});
        else if (end != npos)
            replacements.push_back({point(*tag_.source, tag_.offset + end + 1),
                                    fmt::format(" {0}={1}{2}{1}", name, inside[end], value)});
    }

    void remove(std::string_view name) {
        if (const auto found = find(name))
            replacements.push_back({found->whole, ""});
    }

private:
    struct Attribute {
        Span whole; ///< with the blanks before it
        Span value;
    };

    [[nodiscard]] std::optional<Attribute> find(std::string_view name) const {
        const auto text = tag_.text();
        const auto part = [&](std::size_t from, std::size_t to) {
            return span_between(*tag_.source, tag_.offset + from, tag_.offset + to);
        };
        for (auto at = text.find_first_of(blanks); at != npos && text.find('=', at) != npos;) {
            const auto open = text.find_first_of("\"'", at);
            const auto close = text.find(text[open], open + 1);
            if (trim(text.substr(at, text.find('=', at) - at)) == name)
                return Attribute{part(at, close + 1), part(open + 1, close)};
            at = close + 1;
        }
        return std::nullopt;
    }

    Span tag_;
};

std::string element_for(const Cluster& cluster, const Addition& addition) {
    const auto& [tie, id, upper, lower, promoted, within_group, upper_promoted] = addition;
    if (tie == Tie::order)
        return fmt::format(R"(<rsc_order id="{}" first="{}"{} then="{}"{} kind="Mandatory"/>)", escaped(id),
                           escaped(lower), promoted ? R"( first-action="promote")" : "", escaped(upper),
                           upper_promoted ? R"( then-action="promote")"
                           : promoted     ? R"( then-action="start")"
                                          : "");
    const auto role = [&](std::string_view attribute, bool is_promoted) {
        return is_promoted ? fmt::format(R"( {}="{}")", attribute, promoted_name(cluster)) : "";
    };
    return fmt::format(R"(<rsc_colocation id="{}" rsc="{}"{} with-rsc="{}"{} score="INFINITY"/>)",
                       escaped(id), escaped(upper), role("rsc-role", upper_promoted), escaped(lower),
                       role("with-rsc-role", promoted));
}

std::vector<Replacement> swap_names(const Correction& correction) {
    const auto& constraint = *correction.constraint;
    const auto& one = constraint.sets.front().members.front();
    const auto& other = constraint.sets.back().members.back();
    const bool is_order = correction.tie == Tie::order;
    StartTag first(one.span);
    StartTag second(other.span);
    first.set(!constraint.plain ? "id" : is_order ? "first" : "rsc", escaped(other.id));
    second.set(!constraint.plain ? "id" : is_order ? "then" : "with-rsc", escaped(one.id));
    return {first.replacements.at(0), second.replacements.at(0)};
}

/// One level of indentation, as the line after `tag` or else the tag's own shows it.
std::string indentation_step(Span tag, std::string_view outer) {
    const auto& source = *tag.source;
    const auto inner =
        indentation(source, std::min(source.text().find('<', tag.end()), source.text().size()));
    if (inner && inner->size() > outer.size())
        return std::string(inner->substr(outer.size()));
    return std::string(outer.substr(0, (outer.size() + 1) / 2));
}

} // namespace

Span last_tag(Span start_tag) {
    const std::string_view text = start_tag.source->text();
    auto tag = start_tag;
    for (int open = 0;; tag = span_between(*tag.source, text.find('<', tag.end()),
                                           after_markup(text, text.find('<', tag.end())))) {
        const auto written = tag.text();
        if (written[1] != '!' && written[1] != '?' && !written.ends_with("/>"))
            open += written[1] == '/' ? -1 : 1;
        if (open == 0)
            return tag;
    }
}

Patch add_to_cib(const Cluster& cluster, const Addition& addition, Span end) {
    const auto tag = cluster.insertion_point.after;
    const auto& source = *tag.source;
    const auto outer = indentation(source, tag.offset);
    const auto outer_line = outer ? std::string(line_ending(source)).append(*outer) : "";
    const auto element = element_for(cluster, addition);
    const auto entry = outer_line + (outer ? indentation_step(tag, *outer) : "") + element;
    if (tag.text().starts_with("<resources"))
        return {{{point(source, end.end()),
                  fmt::format("{0}<constraints>{1}{0}</constraints>", outer_line, entry)}},
                element};
    if (end.offset == tag.offset)
        return {{{span_between(source, tag.end() - 2, tag.end()),
                  fmt::format(">{}{}</constraints>", entry, outer_line)}},
                element};
    // It goes in before the line end that precedes the end tag, so that no line changes.
    const std::string_view text = source.text();
    const auto closing = indentation(source, end.offset);
    auto at = closing ? end.offset - closing->size() - 1 : end.offset;
    at -= closing && text[at - 1] == '\r' ? 1U : 0U;
    return {{{point(source, at), entry}}, element};
}

std::vector<Replacement> correct_cib(const Cluster& cluster, const Correction& correction) {
    StartTag tag(correction.constraint->span);
    const auto& sets = correction.constraint->sets;
    const bool lacks_role = correction.lower_promoted && correction.constraint->plain;
    if (correction.turns_round)
        tag.replacements = swap_names(correction);
    if (correction.tie == Tie::colocation) {
        if (correction.turns_round)
            tag.remove("rsc-role");
        if (parse_score(tag["score"].value_or("")) != infinity)
            tag.set("score", "INFINITY");
        tag.remove("node-attribute");
        if (lacks_role && sets[1].role != Role::promoted)
            tag.set("with-rsc-role", promoted_name(cluster));
        return tag.replacements;
    }
    if (const auto kind = tag["kind"]; kind && !same_ignoring_case(*kind, "Mandatory"))
        tag.set("kind", "Mandatory");
    else if (!kind && parse_score(tag["score"].value_or("")) == 0)
        tag.set("score", "INFINITY");
    if (parse_boolean(tag["symmetrical"].value_or("")) == false)
        tag.remove("symmetrical");
    if (lacks_role && sets[0].action != Action::promote)
        tag.set("first-action", "promote");
    else if (correction.turns_round && !lacks_role && correction.constraint->plain &&
             sets[0].action != Action::start)
        tag.set("first-action", "start");
    if (correction.constraint->plain &&
        (sets[1].action != Action::start || (lacks_role && sets[1].action_implied)))
        tag.set("then-action", "start");
    return tag.replacements;
}

Span whole_element(Span start_tag) {
    const auto& source = *start_tag.source;
    std::size_t start = start_tag.offset;
    while (true) {
        const auto before = std::string_view(source.text()).substr(0, start);
        const auto previous = before.substr(0, before.find_last_not_of(blanks) + 1);
        const auto comment = previous.ends_with("-->") ? previous.rfind("<!--") : npos;
        if (comment == npos || !indentation(source, comment))
            return span_between(source, start, last_tag(start_tag).end());
        start = comment;
    }
}

} // namespace ocfkit::config::edit
