#include "sections.hpp"

#include "syntax/constraint_options.hpp"
#include "syntax/expression.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::pcs_config {
namespace {

Location location_of(const Word& target, bool is_pattern, Span span) {
    Location location{{.span = span}};
    if (is_pattern)
        location.pattern = target.text;
    else
        location.sets = {{.members = {target.reference()}}};
    return location;
}

/// Reads "node 'NODE' with score SCORE". False for other words.
bool read_preference(std::span<const Word> words, bool avoids, std::vector<Setting>& options) {
    if (words.size() < 5 || words[0].text != "node" || words[3].text != "score")
        return false;
    options.push_back({"node", words[1].text, words[1].span});
    options.push_back(
        {"score", (avoids && !words[4].text.starts_with('-') ? "-" : "") + words[4].text, words[4].span});
    return true;
}

} // namespace

/// [ROLE] resource [pattern] 'NAME' [prefers|avoids node 'NODE' with score SCORE]
void Reader::read_location(const Entry& entry, std::span<const Word> words) {
    if (entry.label.starts_with("Resource") && !words.empty())
        return read_locations_of(entry, words);
    if (!entry.label.empty() || words.size() < 2)
        return pass_over(entry);
    std::vector<Setting> options;
    if (words[0].text != "resource") {
        options.push_back({"role", words[0].text, words[0].span});
        words = words.subspan(1);
    }
    const bool is_pattern = words.size() > 2 && words[1].span.text() == "pattern";
    if (words.size() < 2 || words[0].text != "resource")
        return pass_over(entry);
    auto location = location_of(words[is_pattern ? 2 : 1], is_pattern, entry.body);
    words = words.subspan(is_pattern ? 3 : 2);
    const bool has_node = !words.empty() && is_one_of(words[0].text, "prefers avoids") &&
                          read_preference(words.subspan(1), words[0].text == "avoids", options);
    if (!has_node && !at("Rules"))
        return pass_over(entry);
    std::ranges::move(options_in(words), std::back_inserter(options));
    add_location(std::move(location), {}, std::move(options));
}

/// The constraints under "Resource: NAME".
void Reader::read_locations_of(const Entry& owner, std::span<const Word> name) {
    for (bool avoids = false; peek() != nullptr && !peek()->label.starts_with("Resource");) {
        const auto& entry = take();
        const auto words = words_of(entry.body);
        auto location = location_of(name[0], owner.label != "Resource", entry.span);
        auto options = options_in(words);
        const bool has_name = !words.empty() && !words[0].text.starts_with('(');
        const bool is_side = entry.label.ends_with("abled on") || is_one_of(entry.label, "Prefers Avoids");
        avoids = is_side ? entry.label == "Avoids" : avoids;
        if (entry.label == "Constraint" && (at("Rule") || at("Rules")))
            location.id = has_name ? words[0].text : "";
        else if (has_name && (is_side || entry.label == "Node"))
            options.push_back({"node", words[0].text, words[0].span});
        else if (is_side)
            continue;
        else if (!read_preference(words, avoids, options)) {
            pass_over(entry);
            continue;
        }
        add_location(std::move(location), {}, std::move(options));
    }
}

void Reader::add_location(Location location, Preference preference, std::vector<Setting> options) {
    ConstraintOptions(std::move(options), draft_).describe(location, preference);
    if (at("Rules"))
        take();
    while (at("Rule")) {
        auto ruled = preference;
        auto own = options_in(words_of(peek()->body));
        std::erase_if(own, [](const Setting& option) { return option.name == "id"; });
        ConstraintOptions(std::move(own), draft_).describe(location, ruled);
        ruled.rule = read_rule();
        location.preferences.push_back(std::move(ruled));
    }
    read_lifetime(location);
    if (location.preferences.empty() && preference.node.empty())
        preference.rule = Rule{.kind = Rule::Kind::unknowable, .span = location.span}; // pcs left it out
    if (location.preferences.empty())
        location.preferences.push_back(std::move(preference));
    cluster_.locations.push_back(std::move(location));
}

Rule Reader::read_rule(int depth) {
    const auto& entry = take();
    if (depth > deepest_nesting)
        throw InputError(entry.span,
                         fmt::format("a rule nests deeper than the limit of {}", deepest_nesting));
    const auto options = options_in(words_of(entry.body));
    const auto* joint = find_setting(options, "boolean-op");
    Rule rule{.kind =
                  joint != nullptr && lower(joint->value) == "or" ? Rule::Kind::any_of : Rule::Kind::all_of,
              .span = entry.span};
    while (const auto* next = peek()) {
        draft_.budget.spend(10, next->span);
        if (next->label == "Rule" && next->indent > entry.indent)
            rule.parts.push_back(read_rule(depth + 1));
        else if (next->label == "Expression" && (next->indent > entry.indent || depth == 0))
            rule.parts.push_back(read_condition(take()));
        else if (next->label == "Date Spec" || next->label == "Duration")
            take();
        else
            break;
    }
    if (rule.parts.empty())
        rule.kind = Rule::Kind::unknowable;
    return rule;
}

Rule Reader::read_condition(const Entry& entry) {
    auto words = words_of(entry.body);
    std::erase_if(words, [](const Word& word) { return word.text.starts_with("(id:"); });
    if (!words.empty() && !words[0].text.starts_with("date")) {
        try {
            Words expression(words, draft_);
            auto rule = read_expression(expression);
            expression.expect_end();
            return rule;
        } catch (const InputError&) {
            pass_over(entry);
        }
    }
    return {.kind = Rule::Kind::unknowable, .span = entry.span};
}

} // namespace ocfkit::config::pcs_config
