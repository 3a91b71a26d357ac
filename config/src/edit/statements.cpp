#include "dialects.hpp"

#include "formats/crm/reader.hpp"
#include "syntax/vocabulary.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <cctype>
#include <fmt/core.h>

namespace ocfkit::config::edit {
namespace {

/// Pacemaker's ids need no quotes in any dialect. Anything else is never written into a script.
bool is_plain_id(std::string_view id) {
    return !id.empty() && id[0] != '-' && std::ranges::all_of(id, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.' || letter >= 0x80;
    });
}

Patch append(const Cluster& cluster, const std::string& statement) {
    const auto& [dialect, after, prefix, chained] = cluster.insertion_point;
    const auto& source = *after.source;
    const std::string_view text = source.text();
    const auto command = prefix + statement;
    if (chained)
        return {{{point(source, after.end()), " && " + command}}, command};
    auto end = std::min(text.find('\n', after.end()), text.size());
    end -= text[end - 1] == '\r' ? 1U : 0U;
    return {{{point(source, end), fmt::format("{}{}{}", line_ending(source),
                                              indentation(source, after.offset).value_or(""), command)}},
            command};
}

std::string in_role(const Cluster& cluster, const std::string& id, bool is_promoted) {
    if (!is_promoted)
        return id;
    if (cluster.insertion_point.dialect == Dialect::crm)
        return fmt::format("{}:{}", id, promoted_name(cluster));
    return fmt::format("{} {}", cluster.old_role_names ? "master" : promoted_name(cluster), id);
}

/// A statement's words as they are written. Those that matter here never hold a blank.
class Written {
public:
    explicit Written(Span statement) {
        for (const auto word : split(statement.text()))
            if (word != "\\")
                words_.push_back({statement.source,
                                  static_cast<std::uint32_t>(word.data() - statement.source->text().data()),
                                  static_cast<std::uint32_t>(word.size())});
    }

    std::vector<Replacement> replacements;

    static std::string_view bare(Span word) {
        auto text = word.text();
        text.remove_prefix(std::min(text.find_first_not_of("\"'"), text.size()));
        return text.substr(0, text.find_last_not_of("\"'") + 1);
    }

    template <class Test>
    [[nodiscard]] Span find(Test test) const {
        const auto found = std::ranges::find_if(words_, [&](Span word) { return test(bare(word)); });
        return found != words_.end() ? *found : Span();
    }

    [[nodiscard]] Span option(std::string_view name) const {
        return find([&](std::string_view word) {
            return word.substr(0, word.find('=')) == name && word.size() > name.size();
        });
    }

    /// The word before or after the one at `word`'s place.
    [[nodiscard]] Span beside(Span word, std::ptrdiff_t step) const {
        const auto at = std::ranges::find(words_, word.offset, &Span::offset) - words_.begin();
        return at < std::ssize(words_) && at + step >= 0 && at + step < std::ssize(words_)
                   ? words_[static_cast<std::size_t>(at + step)]
                   : Span();
    }

    void replace(Span word, std::string text) {
        if (word)
            replacements.push_back({word, std::move(text)});
    }

    void remove(Span word) {
        if (const auto previous = word ? beside(word, -1) : Span())
            replacements.push_back({span_between(*word.source, previous.end(), word.end()), ""});
    }

    /// crm's RESOURCE:SUFFIX
    void set_suffix(Span member, std::string_view suffix) {
        const auto colon = member.text().rfind(':');
        const auto kept = member.text().substr(0, colon);
        const bool is_quoted = colon != npos && bare(member).size() < member.length;
        replace(member, fmt::format("{}:{}{}", kept, suffix,
                                    is_quoted ? member.text().substr(member.length - 1) : ""));
    }

    /// pcs's QUALIFIER RESOURCE
    void set_qualifier(Span member, std::string_view qualifier, std::string_view choices) {
        if (const auto before = beside(member, -1); before && place_among(bare(before), choices))
            replace(before, std::string(qualifier));
        else
            replacements.push_back({point(*member.source, member.offset), fmt::format("{} ", qualifier)});
    }

private:
    std::vector<Span> words_;
};

void strengthen_order(Written& written, const Order& order) {
    if (order.kind != OrderKind::mandatory && order.dialect == Dialect::crm) {
        written.replace(written.find([](std::string_view word) { return crm::score_word(word).has_value(); }),
                        "Mandatory:");
    } else if (order.kind != OrderKind::mandatory) {
        written.replace(written.option("kind"), "kind=Mandatory");
        written.replace(written.option("score"), "score=INFINITY");
    }
    if (!order.symmetrical) {
        written.remove(written.option("symmetrical"));
        written.remove(written.find([](std::string_view word) { return word == "nonsymmetrical"; }));
    }
}

/// Swaps the two names. The first and the second place then get these roles or actions, or none.
void turn_round(Written& written, const Constraint& constraint, std::string_view first,
                std::string_view second, std::string_view choices) {
    const auto& one = constraint.sets.front().members.front();
    const auto& other = constraint.sets.back().members.back();
    if (!is_plain_id(one.id) || !is_plain_id(other.id))
        return;
    for (const auto& [place, name, qualifier] :
         {std::tuple(one.span, other, first), {other.span, one, second}}) {
        const auto before = written.beside(place, -1);
        if (constraint.dialect == Dialect::crm) {
            written.replace(place, fmt::format("{}{}{}", name.id, qualifier.empty() ? "" : ":", qualifier));
            continue;
        }
        written.replace(place, std::string(name.span.text()));
        if (!qualifier.empty())
            written.set_qualifier(place, qualifier, choices);
        else if (before && place_among(Written::bare(before), choices))
            written.remove(before);
    }
}

void strengthen_colocation(Written& written, const Colocation& colocation) {
    if (colocation.score < infinity && colocation.dialect == Dialect::crm)
        written.replace(written.find([](std::string_view word) { return crm::score_word(word).has_value(); }),
                        "inf:");
    else if (const auto score = written.option("score"); colocation.score < infinity && score)
        written.replace(score, "score=INFINITY");
    else if (colocation.score < infinity && colocation.plain)
        written.replace(written.beside(colocation.sets[1].members[0].span, 1), "INFINITY");
    written.remove(written.option("node-attribute"));
}

} // namespace

Patch add_statement(const Cluster& cluster, const Addition& addition) {
    const auto& [tie, id, upper, lower, promoted, within_group, upper_promoted] = addition;
    const bool names_actions = promoted || upper_promoted;
    const auto* first = promoted ? "promote" : "start";
    const auto* then = upper_promoted ? "promote" : "start";
    if (!is_plain_id(upper) || !is_plain_id(lower))
        return {};
    if (cluster.insertion_point.dialect == Dialect::crm && tie == Tie::order)
        return append(cluster, names_actions ? fmt::format("order {} Mandatory: {}:{} {}:{}", id, lower,
                                                           first, upper, then)
                                             : fmt::format("order {} Mandatory: {} {}", id, lower, upper));
    if (tie == Tie::colocation)
        return append(cluster, fmt::format(fmt::runtime(cluster.insertion_point.dialect == Dialect::crm
                                                            ? "colocation {0} inf: {1} {2}"
                                                            : "constraint colocation add {1} with {2}"),
                                           id, in_role(cluster, upper, upper_promoted),
                                           in_role(cluster, lower, promoted)));
    // pcs refuses an order between members of one group.
    if (within_group)
        return {};
    return append(cluster, names_actions
                               ? fmt::format("constraint order {} {} then {} {}", first, lower, then, upper)
                               : fmt::format("constraint order {} then {}", lower, upper));
}

std::vector<Replacement> correct_statement(const Cluster& cluster, const Correction& correction) {
    const auto& constraint = *correction.constraint;
    const auto& sets = constraint.sets;
    Written written(constraint.span);
    const auto qualify = [&](const ResourceSet& set, std::string_view word, std::string_view choices) {
        if (constraint.dialect == Dialect::crm)
            written.set_suffix(set.members[0].span, word);
        else
            written.set_qualifier(set.members[0].span, word, choices);
    };
    const bool lacks_role = correction.lower_promoted && constraint.plain;
    if (correction.tie == Tie::colocation) {
        strengthen_colocation(written, static_cast<const Colocation&>(constraint));
        if (correction.turns_round)
            turn_round(written, constraint, "", lacks_role ? promoted_name(cluster) : "", role_names);
        else if (lacks_role && sets[1].role != Role::promoted)
            qualify(sets[1], promoted_name(cluster), role_names);
        return written.replacements;
    }
    strengthen_order(written, static_cast<const Order&>(constraint));
    if (correction.turns_round) {
        turn_round(written, constraint, lacks_role ? "promote" : "", lacks_role ? "start" : "", action_names);
        return written.replacements;
    }
    if (lacks_role && sets[0].action != Action::promote)
        qualify(sets[0], "promote", action_names);
    if (constraint.plain && (sets[1].action != Action::start || (lacks_role && sets[1].action_implied)))
        qualify(sets[1], "start", action_names);
    return written.replacements;
}

Patch move_by_command(const Cluster& cluster, const Move& move) {
    const auto& neighbour = cluster.resources[move.beside];
    const auto& group = cluster.resources[neighbour.parent.value_or(move.beside)].id;
    std::string members;
    for (const auto id : move.members) {
        if (!is_plain_id(cluster.resources[id].id))
            return {};
        members.append(" ").append(cluster.resources[id].id);
    }
    if (cluster.insertion_point.dialect != Dialect::pcs || !is_plain_id(group) || !is_plain_id(neighbour.id))
        return {};
    return append(cluster, fmt::format("resource group add {}{} --{} {}", group, members,
                                       move.after ? "after" : "before", neighbour.id));
}

} // namespace ocfkit::config::edit
