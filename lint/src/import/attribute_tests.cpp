#include "attribute_tests.hpp"

#include "outline.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/deployment/attribute_test.hpp>

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <set>

namespace ocfkit::lint::importing {
namespace {

using RuleKind = config::Rule::Kind;

struct Comparison {
    std::string_view name;
    std::string_view sign;
    std::string_view opposite;
};

constexpr auto comparisons = std::to_array<Comparison>({{"eq", "=", "!="},
                                                        {"ne", "!=", "="},
                                                        {"lt", "<", ">="},
                                                        {"lte", "<=", ">"},
                                                        {"gt", ">", "<="},
                                                        {"gte", ">=", "<"}});

void flatten(const config::Rule& rule, RuleKind junction, std::vector<const config::Rule*>& into) {
    if (rule.kind != junction && rule.parts.size() != 1)
        return into.push_back(&rule);
    for (const auto& part : rule.parts)
        flatten(part, junction, into);
}

std::optional<std::string> test_of(const config::Rule& rule, bool is_negated) {
    const auto* comparison = std::ranges::find(comparisons, rule.comparison, &Comparison::name);
    const bool ranks = !is_one_of(rule.comparison, "eq ne");
    if (rule.kind != RuleKind::attribute || comparison == comparisons.end() || !is_key(rule.subject) ||
        is_secret_name(rule.subject) || rule.value_type == "version" ||
        (ranks && rule.value_type == "string") || rule.value.find_first_of("\"'=<>") != npos ||
        printable(rule.value) != rule.value)
        return std::nullopt;
    auto text = fmt::format("{} {} {}", rule.subject, is_negated ? comparison->opposite : comparison->sign,
                            rule.value);
    const auto parsed = parse_attribute_test(text);
    return parsed && parsed->value == rule.value ? std::optional(std::move(text)) : std::nullopt;
}

} // namespace

std::vector<const config::Rule*> alternatives_in(const config::Rule& rule) {
    std::vector<const config::Rule*> parts;
    flatten(rule, RuleKind::any_of, parts);
    return parts;
}

bool asks_only_identity(const config::Rule& rule) {
    if (rule.kind == RuleKind::all_of || rule.kind == RuleKind::any_of)
        return std::ranges::all_of(rule.parts, asks_only_identity);
    return rule.kind == RuleKind::attribute && is_one_of(rule.subject, "#uname #id #kind");
}

// A node that lacks an attribute meets only `ne` and `not_defined`, and only ocf-ha's `!=`.
std::optional<std::vector<std::string>> tests_against(std::span<const config::Rule* const> alternatives) {
    std::vector<std::string> tests;
    std::set<std::string_view> bans_unset;
    std::set<std::string_view> fails_unset;
    for (const auto* rule : alternatives) {
        if (is_one_of(rule->comparison, "not_defined ne"))
            bans_unset.insert(rule->subject);
        if (rule->comparison == "not_defined" && rule->kind == RuleKind::attribute)
            continue;
        auto test = test_of(*rule, true);
        if (!test)
            return std::nullopt;
        tests.push_back(std::move(*test));
        if (rule->comparison != "eq")
            fails_unset.insert(rule->subject);
    }
    return bans_unset == fails_unset ? std::optional(std::move(tests)) : std::nullopt;
}

std::optional<std::string> test_for(const config::Rule& rule) {
    std::vector<const config::Rule*> parts;
    flatten(rule, RuleKind::all_of, parts);
    // "defined x and x gt 0" says no more than its second half.
    if (parts.size() == 2 && parts[1]->comparison == "defined")
        std::swap(parts[0], parts[1]);
    if (parts.size() == 2 && parts[0]->comparison == "defined" && parts[0]->subject == parts[1]->subject &&
        parts[1]->comparison != "ne")
        parts.erase(parts.begin());
    return parts.size() == 1 ? test_of(*parts[0], false) : std::nullopt;
}

} // namespace ocfkit::lint::importing
