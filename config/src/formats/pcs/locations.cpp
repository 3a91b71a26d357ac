#include "reader.hpp"

#include "syntax/moves.hpp"
#include "syntax/vocabulary.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::pcs {
namespace {

/// RESOURCE, resource%RESOURCE or regexp%PATTERN
Location take_target(Words& words) {
    Location location{{.span = words.span}};
    const auto& target = words.take("a resource");
    const auto name = target.text.substr(target.text.find('%') + 1);
    if (name.empty())
        words.refuse("expected a resource");
    if (target.text.starts_with("regexp%"))
        location.pattern = name;
    else
        location.sets = {{.members = {{name, target.span}}}};
    words.subjects = {name};
    return location;
}

Location::Discovery discovery(Words& words, std::string_view value) {
    return static_cast<Location::Discovery>(
        words.choice("resource-discovery", value, discovery_names).value_or(0));
}

} // namespace

std::string target_of(const Location& location) {
    return location.sets.empty() || location.sets[0].members.empty() ? location.pattern
                                                                     : location.sets[0].members[0].id;
}

void Reader::read_location(Words& words) {
    if (is_one_of(words.peek(1), "prefers avoids rule")) {
        const auto location = take_target(words);
        const auto& verb = words.take("").text;
        if (verb == "rule")
            read_location_rule(words, location);
        while (!words.empty()) {
            const auto& wish = words.take("");
            std::string score(wish.is_pair() ? wish.value() : "INFINITY");
            if (verb == "avoids")
                score = score.starts_with('-') ? score.substr(1)
                                               : "-" + score.substr(score.starts_with('+') ? 1 : 0);
            add_node_location(words, location, std::string(wish.name()), score);
        }
    } else if (words.accept("add")) {
        const auto& id = words.take_name("the constraint's id").text;
        auto location = take_target(words);
        location.id = id;
        const auto& node = words.take_name("a node").text;
        std::string score = words.empty() || words.at_pair() ? "INFINITY" : words.take("").text;
        for (const auto& option : words.take_pairs())
            if (const auto known = words.choice("the option", option.name, "score resource-discovery",
                                                ParseIssue::Kind::name);
                known == 0U)
                score = option.value;
            else if (known)
                location.discovery = discovery(words, option.value);
        words.expect_end();
        add_node_location(words, std::move(location), node, score);
    } else if (words.accept("remove delete")) {
        remove_constraints(words);
    } else {
        words.refuse("expected a resource, and then prefers, avoids or rule");
    }
}

/// It replaces any constraint of the same id, or for the same resource and node.
void Reader::add_node_location(Words& words, Location location, const std::string& node,
                               const std::string& score) {
    const auto target = target_of(location);
    const auto likeness = fmt::format("location {} {}", target, node);
    if (!is_indexed_)
        index_constraints();
    if (!likenesses_.insert(likeness).second || constraint_ids_.contains(location.id)) {
        std::erase_if(cluster_.locations, [&](const Location& old) {
            return old.id == location.id || (old.plain && old.preferences.size() == 1 &&
                                             old.preferences[0].node == node && target_of(old) == target);
        });
        index_constraints();
        likenesses_.insert(likeness);
    }
    location.preferences.push_back({.node = node, .score = holds_unknown(score) ? 0 : words.score(score)});
    if (accepts(words, location, fmt::format("location-{}-{}-{}", target, node, score), ""))
        cluster_.locations.push_back(std::move(location));
}

Preference Reader::take_preference(Words& words, Location& location) {
    Preference preference{.score = infinity};
    while (words.at_pair() && is_one_of(words.rest()[0].name(),
                                        "id constraint-id role score score-attribute resource-discovery")) {
        const auto option = words.take("").setting();
        if (option.name == "constraint-id")
            location.id = option.value;
        else if (option.name == "role")
            preference.role = words.role(option.value);
        else if (option.name == "score" && parse_score(option.value))
            preference.score = words.score(option.value);
        else if (option.name.starts_with("score"))
            preference.score_attribute = option.value;
        else if (option.name == "resource-discovery")
            location.discovery = discovery(words, option.value);
    }
    preference.rule = read_rule(words, draft_);
    return preference;
}

void Reader::add_rule(Words& words) {
    const auto id = words.take_name("a constraint's id").reference();
    draft_.budget.spend(cluster_.locations.size() / 16, words.span);
    const auto location = std::ranges::find(cluster_.locations, id.id, &Location::id);
    if (location == cluster_.locations.end()) {
        draft_.note_missing(id);
        return;
    }
    auto preference = take_preference(words, *location);
    std::erase_if(location->preferences, [](const Preference& old) { return !old.rule; });
    location->preferences.push_back(std::move(preference));
}

void Reader::read_location_rule(Words& words, Location location) {
    auto preference = take_preference(words, location);
    location.preferences.push_back(std::move(preference));
    if (accepts(words, location, "location-" + words.subjects[0], ""))
        cluster_.locations.push_back(std::move(location));
}

/// move, ban or clear. From 0.11 on, `move` removes its constraint once the resource has moved.
void Reader::read_move(Words& words) {
    const auto verb = words.take("").text;
    if (words.empty() && verb == "clear")
        return;
    ManualMove move{.resource = words.take_name("a resource").reference(), .span = words.span};
    move.node = words.empty() || words.at_pair() ? "" : words.take("").text;
    move.role = call_->option("promoted") != nullptr || call_->option("master") != nullptr ? Role::promoted
                                                                                           : Role::any;
    const auto& named = cluster_.versions.pcs;
    const bool clears_itself = verb == "move" && (call_->option("autodelete") != nullptr ||
                                                  (named ? *named >= Version{0, 11} : shows_new_syntax_));
    forget_constraints();
    if (verb == "clear" && call_->option("expired") == nullptr)
        clear_moves(draft_, move);
    // One with a lifetime ends by itself.
    if (verb == "clear" || !draft_.to_change(move.resource) || clears_itself || !words.empty())
        return;
    add_move(draft_, move, verb == "ban");
    if (verb == "move")
        cluster_.version_notes.push_back({move.resource.id,
                                          {"cli-prefer", "cli-ban"},
                                          named ? "before version 0.11, pcs leaves this constraint"
                                                : "pcs 0.10 and earlier leave this constraint, and later "
                                                  "ones do not; name yours with --for pcs=VERSION",
                                          !named});
}

} // namespace ocfkit::config::pcs
