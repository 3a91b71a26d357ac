#include "reader.hpp"

#include "syntax/vocabulary.hpp"

#include <ocfkit/config/settings.hpp>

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
        cannot_follow(words);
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
    location.preferences.push_back({.node = node, .score = words.score(score)});
    if (accepts(words, location, fmt::format("location-{}-{}-{}", target, node, score), ""))
        cluster_.locations.push_back(std::move(location));
}

void Reader::read_location_rule(Words& words, Location location) {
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
    location.preferences.push_back(std::move(preference));
    if (accepts(words, location, "location-" + words.subjects[0], ""))
        cluster_.locations.push_back(std::move(location));
}

/// A ban without a node, or with a lifetime, keeps the resource from nowhere for sure.
void Reader::read_ban(Words& words, bool lifts) {
    auto ban = take_target(words);
    const auto node = words.empty() || words.at_pair() ? "" : words.take("").text;
    ban.id = fmt::format("cli-ban-{}-on-{}", words.subjects[0], node);
    draft_.budget.spend(cluster_.locations.size() / 16, words.span);
    std::erase_if(cluster_.locations, [&](const Location& old) {
        return node.empty() ? lifts && old.id.starts_with(ban.id) : old.id == ban.id;
    });
    if (lifts || node.empty() || !words.empty() || !draft_.names_exist(ban))
        return;
    const bool is_for_promotion = call_->option("promoted") != nullptr || call_->option("master") != nullptr;
    ban.preferences.push_back(
        {.node = node, .score = -infinity, .role = is_for_promotion ? Role::promoted : Role::any});
    cluster_.locations.push_back(std::move(ban));
}

} // namespace ocfkit::config::pcs
