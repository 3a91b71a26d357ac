// [rule.NAME].
#include "tables.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace ocfkit::config::services {
namespace {

constexpr int highest_priority = 1000;
constexpr std::size_t most_tests = 100;

void check_is_new(std::set<std::string>& seen, const std::string& name, Span where) {
    if (!seen.insert(name).second)
        throw InputError(where, fmt::format("'{}' is listed twice", name));
}

RankedNode ranked_node(const Tree& item) {
    const auto colon = item.text.find(':');
    const auto priority =
        colon == std::string::npos ? 0 : parse_integer(item.text.substr(colon + 1)).value_or(-1);
    if (priority < 0 || priority > highest_priority)
        throw InputError(
            item.span,
            fmt::format(R"(a node must be "NAME" or "NAME:PRIORITY", with a priority from 0 to {})",
                        highest_priority));
    return {item.text.substr(0, colon), static_cast<int>(priority)};
}

void read_nodes(const Tree& table, AffinityRule& rule, Reading& reading) {
    std::set<std::string> seen;
    for (const auto& item : texts_of(table, "nodes")) {
        const auto& node = rule.nodes.emplace_back(ranked_node(item));
        check_is_new(seen, node.name, item.span);
        reading.node_named("rule " + rule.id, {node.name, item.span});
    }
    if (rule.nodes.empty())
        refuse(table.required("nodes"), "a list of at least one node");
    read_flag(table, "strict", rule.strict);
}

bool is_beyond_ascii(char letter) {
    return static_cast<unsigned char>(letter) > 0x7F;
}

std::vector<AttributeTest> attribute_tests_of(const Tree& table, std::string_view key) {
    std::vector<AttributeTest> tests;
    for (const auto& item : texts_of(table, key)) {
        if (tests.size() == most_tests)
            throw InputError(item.span, fmt::format("more than the limit of {} tests", most_tests));
        auto test = parse_attribute_test(item.text);
        // A no-break space, quotes or a second test would make a name or a value that no node has.
        if (!test || std::ranges::any_of(test->name, is_beyond_ascii) || has_control_character(item.text) ||
            item.text.find_first_of("\"'") != npos || test->value.find_first_of("=<>") != npos)
            throw InputError(item.span,
                             R"(a test must be like "site = east" or "pingd > 0": an attribute, )"
                             "and then = or != and a text without quotes, or <, <=, > or >= and a number");
        test->rule = table.key;
        if (const auto* dampen = table.find("dampen"))
            test->dampen = duration_of(*dampen, Milliseconds(0), std::chrono::hours(1));
        tests.push_back(std::move(*test));
    }
    if (const auto* list = table.find(key); list != nullptr && tests.empty())
        refuse(*list, "a list of at least one test");
    return tests;
}

/// Gives the services the rule's tests. Returns whether it has any.
bool read_attribute_tests(const Tree& table, Reading& reading) {
    const auto required = attribute_tests_of(table, "require");
    const auto preferred = attribute_tests_of(table, "prefer");
    if (required.empty() && preferred.empty()) {
        if (const auto* dampen = table.find("dampen"))
            refuse(*dampen, "left out in a rule without 'require' or 'prefer'");
        return false;
    }
    const auto& first = table.required(required.empty() ? "prefer" : "require");
    if (table.find("affinity") != nullptr)
        refuse(first, "in a rule of its own, and not beside 'affinity'");
    for (const auto& item : texts_of(table, "services")) {
        const auto at = reading.file.find_service(item.text);
        if (!at)
            continue;
        auto& service = reading.file.services[*at];
        if (service.kind == ServiceKind::clone)
            throw InputError(item.span,
                             fmt::format("'{}' chooses one node, but {} is {} on every node", first.key,
                                         service.name,
                                         service.promotes_all() ? "promoted" : "a clone, and runs"));
        service.required.insert(service.required.end(), required.begin(), required.end());
        service.preferred.insert(service.preferred.end(), preferred.begin(), preferred.end());
    }
    return true;
}

void read_rule(const Tree& table, Reading& reading) {
    check_name(table.key, table.key_span, "a rule");
    table.allow_only("services nodes strict affinity require prefer dampen");
    AffinityRule rule{.id = table.key, .span = table.key_span};
    std::set<std::string> seen;
    for (const auto& item : texts_of(table, "services")) {
        check_is_new(seen, item.text, item.span);
        reading.service_named("rule " + rule.id, {item.text, item.span});
        rule.services.push_back(item.text);
    }
    if (rule.services.empty())
        throw InputError(rule.span, fmt::format("rule {} must list its 'services'", rule.id));
    const auto* affinity = table.find("affinity");
    const auto* strict = table.find("strict");
    const bool has_nodes = table.find("nodes") != nullptr;
    if (read_attribute_tests(table, reading) && !has_nodes) {
        if (strict != nullptr)
            refuse(*strict, "left out in a rule without 'nodes'");
        return;
    }
    if ((affinity != nullptr) == has_nodes)
        throw InputError(rule.span, fmt::format("rule {} must have either 'nodes' or 'affinity'{}", rule.id,
                                                has_nodes ? "" : ", or else 'require' or 'prefer'"));
    if (affinity == nullptr)
        read_nodes(table, rule, reading);
    else if (strict != nullptr)
        refuse(*strict, "left out beside 'affinity', which is always strict");
    else
        rule.kind = choice_of(*affinity, "together apart") == 0 ? AffinityRule::Kind::together
                                                                : AffinityRule::Kind::apart;
    reading.draft.cluster.affinity_rules.push_back(std::move(rule));
}

} // namespace

void read_rule_tables(const Tree& root, Reading& reading) {
    for (const auto& table : entries_of(root, "rule"))
        read_rule(table, reading);
}

} // namespace ocfkit::config::services
