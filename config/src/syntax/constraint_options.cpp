#include "constraint_options.hpp"

#include "vocabulary.hpp"

#include <ocfkit/base/suggest.hpp>
#include <ocfkit/config/settings.hpp>

#include <fmt/core.h>

namespace ocfkit::config {

void ConstraintOptions::describe(ResourceSet& set) {
    for (const auto& member : set.members)
        subjects_.push_back(member.id);
    allow_only("sequential require-all ordering action role score kind");
    set.sequential = flag("sequential").value_or(true);
    set.sequential_implied = find("sequential") == nullptr;
    set.require_all = flag("require-all").value_or(true);
    set.earlier_follow_later = choice("ordering", "group listed") == 1U;
    set.role = role("role").value_or(Role::any);
    set.action = action("action").value_or(Action::start);
    set.kind = find("kind") != nullptr ? order_kind() : std::nullopt;
    set.score = score();
}

void ConstraintOptions::describe(Order& order) {
    begin(order, "first-action then-action kind score symmetrical require-all first-instance then-instance");
    order.kind = order_kind().value_or(OrderKind::mandatory);
    order.symmetrical = flag("symmetrical").value_or(order.kind != OrderKind::serialize);
    if (!order.plain)
        return;
    const auto then_action = action("then-action");
    order.sets[0].require_all = flag("require-all").value_or(true);
    order.sets[0].action = action("first-action").value_or(Action::start);
    order.sets[1].action = then_action.value_or(order.sets[0].action);
    order.sets[1].action_implied = !then_action;
    if (find("first-instance") != nullptr || find("then-instance") != nullptr)
        order.kind = OrderKind::optional;
}

void ConstraintOptions::describe(Colocation& colocation, int usual_score) {
    begin(colocation, "rsc-role with-rsc-role score node-attribute influence score-attribute "
                      "score-attribute-mangle rsc-instance with-rsc-instance");
    for (const char* name : {"influence", "rsc-instance", "with-rsc-instance", "score-attribute"})
        if (const auto* option = find(name))
            draft_.note_constraint_option(name, option->value, colocation.span);
    colocation.score = find("rsc-instance") != nullptr ? 0 : score().value_or(usual_score);
    if (const auto* attribute = find("node-attribute"))
        colocation.node_attribute = attribute->value;
    if (!colocation.plain)
        return;
    colocation.sets[0].role = role("rsc-role").value_or(Role::any);
    colocation.sets[1].role = role("with-rsc-role").value_or(Role::any);
}

void ConstraintOptions::describe(Location& location, Preference& preference) {
    begin(location, "node score score-attribute role resource-discovery boolean-op constraint-id");
    if (const auto discovery = choice("resource-discovery", discovery_names))
        location.discovery = static_cast<Location::Discovery>(*discovery);
    preference.score = score().value_or(preference.score);
    preference.role = role("role").value_or(preference.role);
    if (const auto* node = find("node"))
        preference.node = node->value;
    if (const auto* attribute = find("score-attribute"))
        preference.score_attribute = attribute->value;
}

void ConstraintOptions::begin(Constraint& constraint, std::string_view names) {
    for (const auto& set : constraint.sets) {
        draft_.budget.spend(set.members.size(), constraint.span);
        if (constraint.plain)
            subjects_.push_back(set.members[0].id);
    }
    allow_only(names);
    if (const auto* id = find("id"))
        constraint.id = id->value;
    if (constraint.id.empty())
        constraint.id = fmt::format("on line {}", constraint.span.line());
}

void ConstraintOptions::allow_only(std::string_view names) {
    for (const auto& option : settings_)
        if (option.name != "id" && !is_one_of(option.name, names)) {
            const auto known = split(names);
            draft_.note({ParseIssue::Kind::name,
                         fmt::format("this constraint has no option '{}'{}", option.name,
                                     did_you_mean(option.name, {known.begin(), known.end()})),
                         subjects_, option.span});
        }
}

const Setting* ConstraintOptions::find(std::string_view name) const {
    const auto* option = find_setting(settings_, name);
    return option != nullptr && !option->is_unknown && !option->value.empty() ? option : nullptr;
}

std::optional<std::size_t> ConstraintOptions::choice(std::string_view name, std::string_view words,
                                                     ParseIssue::Kind kind) {
    const auto* option = find(name);
    const auto place = option != nullptr ? place_among(option->value, words) : std::nullopt;
    if (option != nullptr && !place)
        draft_.note({kind, not_among(name, option->value, words), subjects_, option->span});
    return place;
}

std::optional<Role> ConstraintOptions::role(std::string_view name) {
    const auto place = choice(name, role_names, ParseIssue::Kind::role);
    if (place && place_among(find(name)->value, "Master Slave"))
        draft_.cluster.old_role_names = true;
    return place ? std::optional(role_at(*place)) : std::nullopt;
}

std::optional<Action> ConstraintOptions::action(std::string_view name) {
    const auto place = choice(name, action_names);
    return place ? std::optional(static_cast<Action>(*place)) : std::nullopt;
}

std::optional<OrderKind> ConstraintOptions::order_kind() {
    if (const auto place = choice("kind", order_kind_names))
        return static_cast<OrderKind>(*place);
    if (const auto old_spelling = score())
        return *old_spelling == 0 ? OrderKind::optional : OrderKind::mandatory;
    return std::nullopt;
}

std::optional<int> ConstraintOptions::score() {
    const auto* option = find("score");
    const auto value = option != nullptr ? parse_score(option->value) : std::nullopt;
    if (option != nullptr && !value)
        draft_.note({ParseIssue::Kind::value, not_a_score(option->value), subjects_, option->span});
    return value;
}

std::optional<bool> ConstraintOptions::flag(std::string_view name) {
    const auto* option = find(name);
    const auto value = option != nullptr ? parse_boolean(option->value) : std::nullopt;
    if (option != nullptr && !value)
        draft_.note({ParseIssue::Kind::value,
                     fmt::format("{} '{}' is not true or false", name, option->value), subjects_,
                     option->span});
    return value;
}

} // namespace ocfkit::config
