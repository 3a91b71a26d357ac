// What a draft notes of names that are missing, taken or unknown.
#include "draft.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <map>

namespace ocfkit::config {
namespace {

/// Whether `name` begins and ends as an id with unknown parts does.
bool could_be(std::string_view name, std::string_view id) {
    return name.starts_with(id.substr(0, id.find_first_of("${"))) &&
           name.ends_with(id.substr(id.find_last_of("})") + 1));
}

std::map<std::string_view, std::string_view> pairs_in(const SettingSets& sets) {
    std::map<std::string_view, std::string_view> pairs;
    for (const auto& set : sets)
        for (const auto& setting : set.settings)
            pairs.emplace(setting.name, setting.value);
    return pairs;
}

} // namespace

std::optional<ResourceId> Draft::existing(const Reference& name) {
    const auto id = find(name.id);
    if (!id)
        note_missing(name);
    return id;
}

std::optional<ResourceId> Draft::to_change(const Reference& name) {
    const auto before = cluster.parse_issues.size();
    const auto id = existing(name);
    if (cluster.parse_issues.size() > before)
        cluster.parse_issues.back().is_clash = true;
    return id;
}

bool Draft::names_exist(const Constraint& constraint) {
    const auto before = cluster.parse_issues.size();
    bool all_exist = true;
    for (const auto& set : constraint.sets)
        for (const auto& member : set.members)
            all_exist = (tags_.contains(member.id) || existing(member)) && all_exist;
    if (const auto members = all_exist ? std::vector<Reference>() : members_of(constraint);
        members.size() > 1 && cluster.parse_issues.size() == before)
        unsettle(members);
    return all_exist;
}

bool Draft::may_exist(const std::string& name) const {
    return holds_unknown(name) || lost_.contains(name) || unknown_ids_.size() > most_unknown_ids ||
           std::ranges::any_of(unknown_ids_, [&](const std::string& id) { return could_be(name, id); });
}

void Draft::lose(const std::string& id) {
    if (find(id))
        return;
    cluster.gaps.may_lack_resources = true;
    lost_.insert({id, id + "-clone", id + "-master"});
}

void Draft::unsettle(std::span<const Reference> names) {
    const auto before = cluster.gaps.unsettled.size();
    // A resource that was refused is none of the others.
    const bool is_known = std::ranges::all_of(
        names, [this](const Reference& name) { return find(name.id) || lost_.contains(name.id); });
    for (const auto& name : names)
        if (find(name.id))
            (is_known ? cluster.gaps.untied : cluster.gaps.unsettled).push_back(name.id);
    if (!is_known && cluster.gaps.unsettled.size() == before)
        cluster.gaps.may_lack_ties = true;
}

void Draft::note_missing(const Reference& name) {
    if (may_exist(name.id))
        return;
    note({ParseIssue::Kind::reference,
          fmt::format("'{}' does not exist when this command runs", name.id),
          {name.id},
          name.span,
          "the command is refused, unless the cluster had that resource before",
          "correct the name, or create it first. If another file makes it, lint both with --one-cluster"});
}

void Draft::note(ParseIssue issue) {
    budget.spend(10 + issue.resources.size(), issue.span);
    cluster.parse_issues.push_back(std::move(issue));
}

void Draft::note_taken(std::string_view tool, const Resource& wanted) {
    // Two unknown ids may well differ.
    if (holds_unknown(wanted.id))
        return;
    const auto first = find(wanted.id);
    const bool is_repeat = first && (*this)[*first].kind == wanted.kind &&
                           (*this)[*first].agent == wanted.agent &&
                           pairs_in((*this)[*first].parameters) == pairs_in(wanted.parameters);
    note({.kind = ParseIssue::Kind::refused,
          .message = fmt::format("{} refuses this command: the id '{}' is used twice{}", tool, wanted.id,
                                 first ? fmt::format("; first at line {}", (*this)[*first].span.line()) : ""),
          .resources = {wanted.id},
          .span = wanted.span,
          .advice = is_repeat ? "delete one of the two" : "give each its own id",
          .is_certain = !is_repeat,
          .is_clash = true});
}

void Draft::note_dangling(const Reference& id_ref) {
    note({ParseIssue::Kind::reference,
          fmt::format("an id-ref names '{}', and there is no such element of its kind", id_ref.id),
          {id_ref.id},
          id_ref.span});
}

void Draft::note_unknown(const std::string& variable, Span where) {
    if (!unknown_variables_.insert(variable).second)
        return;
    const bool is_output = variable.starts_with('(');
    note({.kind = ParseIssue::Kind::unknown,
          .message = is_output ? fmt::format("only a run could tell the output of ${}", variable)
                               : fmt::format("the value of '{}' is not known", variable),
          .span = where,
          .advice = is_output ? "put it in a variable, and give that with --set NAME=VALUE"
                              : fmt::format("give it with --set {}=VALUE, or in the facts file", variable),
          .is_certain = false});
}

void Draft::note_unmodelled(std::string what, Span where, Unmodelled::Needs needs) {
    budget.spend(1, where);
    cluster.particulars.unmodelled.push_back({std::move(what), where, needs});
}

void Draft::note_utilization(Span where) {
    note_unmodelled("utilization", where, Unmodelled::Needs::placement_strategy);
}

void Draft::note_alert_filter(Span where) {
    note_unmodelled("an alert's choice of events: it gets all of ocf-ha's", where);
}

void Draft::note_constraint_option(std::string_view name, std::string_view value, Span where) {
    if (name == "influence" && parse_boolean(value) == false)
        note_unmodelled("influence=false: a service that fails takes its partners along", where);
    else if (is_one_of(name, "rsc-instance with-rsc-instance score-attribute"))
        note_unmodelled(fmt::format("'{}' of a colocation", name), where);
}

void Draft::flatten(SettingSet set, std::vector<Setting>& into) {
    if (set.rule)
        note_unmodelled("the rule of these settings: they always apply", set.rule->span);
    std::ranges::move(set.settings, std::back_inserter(into));
}

void Draft::remove_alert(std::string_view id, Span where) {
    auto& alerts = cluster.particulars.alerts;
    budget.spend(alerts.size() / 16, where);
    std::erase_if(alerts, [&](const Alert& alert) { return alert.own.id == id; });
}

} // namespace ocfkit::config
