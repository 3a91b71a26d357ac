#include "dialects.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <unordered_set>

namespace ocfkit::config {
namespace {

/// `within` as it reads after the replacements.
std::optional<std::string> replaced(Span within, std::span<const Replacement> replacements) {
    std::vector<const Replacement*> own;
    for (const auto& replacement : replacements)
        if (replacement.span.source == within.source)
            own.push_back(&replacement);
    std::ranges::stable_sort(own, {}, [](const Replacement* replacement) {
        return std::pair(replacement->span.offset, replacement->span.length);
    });
    const std::string_view text = within.source->text();
    std::string result;
    std::size_t at = within.offset;
    for (const auto* replacement : own) {
        if (replacement->span.offset < at || replacement->span.end() > within.end())
            return std::nullopt;
        result.append(text.substr(at, replacement->span.offset - at)).append(replacement->text);
        at = replacement->span.end();
    }
    return result.append(text.substr(at, within.end() - at));
}

std::string on_one_line(std::string_view statement) {
    std::string line;
    for (const auto word : split(statement))
        if (word != "\\")
            line.append(line.empty() ? "" : " ").append(word);
    return line;
}

Patch patch(const Cluster& cluster, const Correction& correction) {
    const auto& constraint = *correction.constraint;
    if (constraint.dialect == Dialect::none)
        return {};
    auto replacements = constraint.dialect == Dialect::cib ? edit::correct_cib(cluster, correction)
                                                           : edit::correct_statement(cluster, correction);
    const auto statement = replaced(constraint.span, replacements);
    return statement && *statement != constraint.span.text()
               ? Patch{std::move(replacements), on_one_line(*statement)}
               : Patch();
}

/// The text that gives a resource its place in its group.
Span place_in_group(const Cluster& cluster, ResourceId id) {
    const auto& member = cluster.resources[id];
    return member.span.text().starts_with('<') && !member.listed_at ? edit::whole_element(member.span)
                                                                    : member.listed_at;
}

/// With the blanks and continued lines before it.
Span with_lead(Span place) {
    const auto before = std::string_view(place.source->text()).substr(0, place.offset);
    return span_between(*place.source, before.find_last_not_of(" \t\r\n\\") + 1, place.end());
}

/// Each member's text leaves its own group, and is written beside the other's.
Patch transfer(const Cluster& cluster, const Move& move) {
    if (cluster.insertion_point.dialect == Dialect::pcs || cluster.insertion_point.dialect == Dialect::none)
        return edit::move_by_command(cluster, move);
    const auto neighbour = place_in_group(cluster, move.beside);
    Patch result;
    for (const auto id : move.members) {
        const auto place = place_in_group(cluster, id);
        if (!place || !neighbour || place.text().starts_with('<') != neighbour.text().starts_with('<'))
            return {};
        const auto whole = with_lead(place);
        const auto at = move.after ? neighbour.end() : with_lead(neighbour).offset;
        result.replacements.push_back({whole, ""});
        result.replacements.push_back({edit::point(*neighbour.source, at), std::string(whole.text())});
    }
    return result;
}

/// The members' texts change places, and whatever stands between them stays.
Patch patch(const Cluster& cluster, const Move& move) {
    const auto parent = cluster.resources[move.beside].parent;
    if (cluster.resources[move.members.front()].parent != parent)
        return transfer(cluster, move);
    const auto& group = cluster.resources[parent.value_or(move.beside)];
    auto arranged = group.children;
    const std::unordered_set<ResourceId> moved(move.members.begin(), move.members.end());
    std::erase_if(arranged, [&](ResourceId id) { return moved.contains(id); });
    arranged.insert(std::ranges::find(arranged, move.beside) + (move.after ? 1 : 0), move.members.begin(),
                    move.members.end());
    const bool is_xml = group.span.text().starts_with('<');
    const auto place_of = [&](ResourceId id) { return place_in_group(cluster, id); };
    Patch result;
    Span previous;
    for (std::size_t at = 0; at < arranged.size(); ++at) {
        if (arranged[at] == group.children[at])
            continue;
        const auto place = place_of(group.children[at]);
        // In a script, only members that one command lists can change places.
        const bool in_one_list =
            cluster.insertion_point.dialect != Dialect::pcs || is_xml || !previous ||
            (place.source == previous.source && place.offset > previous.end() &&
             on_one_line(span_between(*place.source, previous.end(), place.offset).text()).empty());
        if (!place || (previous && (place.source != previous.source || place.offset < previous.end())) ||
            !in_one_list)
            return edit::move_by_command(cluster, move);
        previous = place;
        result.replacements.push_back({place, std::string(place_of(arranged[at]).text())});
    }
    const auto last = place_of(group.children.back());
    if (!is_xml && group.span.text().starts_with("group") && last.source == group.span.source &&
        last.offset > group.span.offset)
        result.shown = on_one_line(replaced(group.span.through(last), result.replacements).value_or(""));
    return result;
}

Patch patch(const Cluster& /*cluster*/, const Activation& activation) {
    const auto& setting = *activation.setting;
    if (setting.value_span.text() != setting.value)
        return {};
    const std::vector<Replacement> replacements{{setting.value_span, "true"}};
    return {replacements, on_one_line(replaced(setting.span, replacements).value_or(""))};
}

} // namespace

Patch Patcher::operator()(const Edit& edit) {
    const auto add = [this](const Addition& addition) -> Patch {
        const auto& where = cluster_.insertion_point;
        if (where.dialect != Dialect::cib)
            return where.dialect == Dialect::none ? Patch() : edit::add_statement(cluster_, addition);
        if (!section_end_)
            section_end_ = edit::last_tag(where.after);
        return edit::add_to_cib(cluster_, addition, section_end_);
    };
    return std::visit(
        [&]<class Change>(const Change& change) {
            if constexpr (std::is_same_v<Change, Addition>)
                return add(change);
            else
                return patch(cluster_, change);
        },
        edit);
}

std::optional<std::string> apply_replacements(const Source& source,
                                              std::span<const Replacement> replacements) {
    return replaced(span_between(source, 0, source.text().size()), replacements);
}

std::string_view edit::promoted_name(const Cluster& cluster) {
    return cluster.old_role_names ? "Master" : "Promoted";
}

std::string_view edit::line_ending(const Source& source) {
    const auto first = source.text().find('\n');
    return first != std::string::npos && first > 0 && source.text()[first - 1] == '\r' ? "\r\n" : "\n";
}

std::optional<std::string_view> edit::indentation(const Source& source, std::size_t offset) {
    const auto before = std::string_view(source.text()).substr(0, offset);
    const auto start = before.find_last_not_of(" \t") + 1;
    return start == 0 || before[start - 1] == '\n' ? std::optional(before.substr(start)) : std::nullopt;
}

} // namespace ocfkit::config
