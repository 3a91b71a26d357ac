// [rule.NAME].
#include "tables.hpp"

#include <fmt/core.h>
#include <set>

namespace ocfkit::config::services {
namespace {

constexpr int highest_priority = 1000;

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

AffinityRule read_rule(const Tree& table, Reading& reading) {
    check_name(table.key, table.key_span, "a rule");
    table.allow_only("services nodes strict affinity");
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
    if ((affinity == nullptr) == (table.find("nodes") == nullptr))
        throw InputError(rule.span, fmt::format("rule {} must have either 'nodes' or 'affinity'", rule.id));
    if (affinity == nullptr)
        read_nodes(table, rule, reading);
    else if (const auto* strict = table.find("strict"))
        refuse(*strict, "left out beside 'affinity', which is always strict");
    else
        rule.kind = choice_of(*affinity, "together apart") == 0 ? AffinityRule::Kind::together
                                                                : AffinityRule::Kind::apart;
    return rule;
}

} // namespace

void read_rule_tables(const Tree& root, Reading& reading) {
    for (const auto& table : entries_of(root, "rule"))
        reading.draft.cluster.affinity_rules.push_back(read_rule(table, reading));
}

} // namespace ocfkit::config::services
