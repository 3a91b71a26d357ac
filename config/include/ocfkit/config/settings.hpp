#pragma once

// How Pacemaker reads values: booleans, scores, rules, and which of several sets wins.

#include <ocfkit/config/cluster.hpp>

#include <functional>
#include <span>

namespace ocfkit::config {

std::optional<bool> parse_boolean(std::string_view text);
std::optional<int> parse_score(std::string_view text);
const Setting* find_setting(std::span<const Setting> settings, std::string_view name);

enum class Truth : std::uint8_t { no, unknown, yes };

/// What a rule may ask about. Whatever is left out is unknown.
struct RuleContext {
    const Node* node = nullptr;
    /// Whether the configuration shows this node attribute, so that a node without it truly lacks it.
    std::function<bool(std::string_view)> shows_attribute;
    std::string_view agent;
    const Operation* operation = nullptr;
};

Truth evaluate(const Rule& rule, const RuleContext& context);
Truth evaluate(const std::optional<Rule>& rule, const RuleContext& context);
/// Visits each expression on a node attribute.
void visit_expressions(const Rule& rule, const std::function<void(const Rule&)>& visit);

using Precedence = std::vector<const SettingSet*>;

/// Appends one element's sets, strongest first: by score, and among equals the later, as Pacemaker 2.1.5
/// does. A template's sets count as written before the element's own.
void append_by_precedence(Precedence& precedence, const SettingSets& own,
                          const SettingSets* from_template = nullptr);

/// The winning setting if no unknowable rule applies, and if they all do.
struct Winner {
    const Setting* plain = nullptr;
    const Setting* ruled = nullptr;
};

Winner find_winner(const Precedence& precedence, std::string_view name, const RuleContext& context);

} // namespace ocfkit::config
