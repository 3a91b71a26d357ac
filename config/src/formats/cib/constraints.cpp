#include "reader.hpp"

#include "syntax/vocabulary.hpp"

#include <ocfkit/base/suggest.hpp>
#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

namespace ocfkit::config::cib {

/// A misspelt attribute leaves its default in force, which can turn a constraint's meaning round.
void Reader::check_attributes(Element element, std::string_view known) {
    for (const auto attribute : element.attributes())
        if (const std::string_view name = attribute.name(); name != "id" && !is_one_of(name, known)) {
            const auto words = split(known);
            note_issue(element, ParseIssue::Kind::name,
                       fmt::format("<{}> has no attribute '{}'{}", element.name(), name,
                                   did_you_mean(name, {words.begin(), words.end()})));
        }
}

void Reader::read_constraint(Element element) {
    const std::string_view name = element.name();
    if (name == "rsc_order") {
        cluster_.orders.push_back(order(element));
    } else if (name == "rsc_colocation") {
        cluster_.colocations.push_back(colocation(element));
    } else if (name == "rsc_location") {
        cluster_.locations.push_back(location(element));
    } else if (name == "rsc_ticket") {
        auto& ticket = cluster_.tickets.emplace_back(common(element));
        choice(element, "loss-policy", "stop demote fence freeze");
        if (ticket.sets.empty())
            ticket.sets.push_back(
                {.members = {reference(element, "rsc")}, .role = role(element, "rsc-role")});
    } else {
        refuse_unknown(element);
    }
}

Constraint Reader::common(Element element) {
    Constraint constraint{
        .id = element.attribute("id").value(), .span = document_.span(element), .dialect = Dialect::cib};
    for (const auto child : elements_in(element)) {
        const std::string_view name = child.name();
        if (name == "resource_set") {
            const auto set = follow(child);
            constraint.sets.push_back(set.empty() ? ResourceSet() : resource_set(set));
        } else if (name == "lifetime") {
            constraint.lifetime = Rule{.kind = Rule::Kind::any_of, .span = document_.span(child)};
            for (const auto condition : child.children("rule"))
                constraint.lifetime->parts.push_back(rule(condition));
        } else if (name != "rule" || std::string_view(element.name()) != "rsc_location") {
            refuse_unknown(child);
        }
    }
    constraint.plain = constraint.sets.empty();
    return constraint;
}

ResourceSet Reader::resource_set(Element element) {
    check_attributes(element, "sequential require-all ordering action role score kind");
    ResourceSet set{.sequential = flag(element, "sequential", true),
                    .require_all = flag(element, "require-all", true),
                    .earlier_follow_later = choice(element, "ordering", "group listed") == 1U,
                    .role = role(element, "role"),
                    .action = action(element, "action").value_or(Action::start),
                    .kind = element.attribute("kind").empty() ? std::nullopt : order_kind(element),
                    .score = score(element),
                    .sequential_implied = element.attribute("sequential").empty()};
    for (const auto member : elements_in(element)) {
        if (std::string_view(member.name()) != "resource_ref")
            refuse_unknown(member);
        set.members.push_back(reference(member, "id"));
        budget_.spend(1, set.members.back().span);
    }
    return set;
}

Order Reader::order(Element element) {
    check_attributes(element, "first then first-action then-action kind score symmetrical require-all "
                              "first-instance then-instance");
    Order read{common(element), order_kind(element).value_or(OrderKind::mandatory)};
    read.symmetrical = flag(element, "symmetrical", read.kind != OrderKind::serialize);
    if (!read.sets.empty())
        return read;
    const auto first_action = action(element, "first-action").value_or(Action::start);
    const auto then_action = action(element, "then-action");
    read.sets = {{.members = {reference(element, "first")},
                  .require_all = flag(element, "require-all", true),
                  .action = first_action},
                 {.members = {reference(element, "then")},
                  .action = then_action.value_or(first_action),
                  .action_implied = !then_action}};
    // An order on one copy of a clone promises nothing for the others.
    if (!element.attribute("first-instance").empty() || !element.attribute("then-instance").empty())
        read.kind = OrderKind::optional;
    return read;
}

Colocation Reader::colocation(Element element) {
    check_attributes(element,
                     "rsc with-rsc rsc-role with-rsc-role score node-attribute influence score-attribute "
                     "score-attribute-mangle rsc-instance with-rsc-instance");
    flag(element, "influence", true);
    for (const auto attribute : element.attributes())
        draft_.note_constraint_option(attribute.name(), attribute.value(), document_.span(element));
    Colocation read{common(element), score(element).value_or(0), element.attribute("node-attribute").value()};
    if (read.sets.empty())
        read.sets = {{.members = {reference(element, "rsc")}, .role = role(element, "rsc-role")},
                     {.members = {reference(element, "with-rsc")}, .role = role(element, "with-rsc-role")}};
    if (!element.attribute("rsc-instance").empty())
        read.score = 0;
    return read;
}

Location Reader::location(Element element) {
    check_attributes(element, "rsc rsc-pattern role node score resource-discovery");
    Location read{common(element), element.attribute("rsc-pattern").value()};
    read.discovery =
        static_cast<Location::Discovery>(choice(element, "resource-discovery", discovery_names).value_or(0));
    if (read.sets.empty() && read.pattern.empty())
        read.sets.push_back({.members = {reference(element, "rsc")}});
    const auto need_score = [this](Element scored) {
        if (scored.attribute("score").empty() && scored.attribute("score-attribute").empty())
            note_issue(scored, ParseIssue::Kind::value, fmt::format("<{}> has no score", scored.name()));
        return score(scored).value_or(0);
    };
    if (element.child("rule").empty())
        read.preferences.push_back({.node = std::string(document_.required(element, "node")),
                                    .score = need_score(element),
                                    .role = role(element, "role")});
    for (const auto child : element.children("rule"))
        if (const auto condition = follow(child))
            read.preferences.push_back(
                {.rule = rule(condition),
                 .score = need_score(condition),
                 .score_attribute = condition.attribute("score-attribute").value(),
                 .role = role(condition.attribute("role").empty() ? element : condition, "role")});
    return read;
}

Role Reader::role(Element element, const char* attribute) {
    return role_at(choice(element, attribute, role_names, ParseIssue::Kind::role).value_or(0));
}

std::optional<Action> Reader::action(Element element, const char* attribute) {
    const auto chosen = choice(element, attribute, action_names);
    return chosen ? std::optional(static_cast<Action>(*chosen)) : std::nullopt;
}

std::optional<OrderKind> Reader::order_kind(Element element) {
    if (const auto chosen = choice(element, "kind", order_kind_names))
        return static_cast<OrderKind>(*chosen);
    if (const auto old_spelling = score(element))
        return *old_spelling == 0 ? OrderKind::optional : OrderKind::mandatory;
    return std::nullopt;
}

} // namespace ocfkit::config::cib
