#include <ocfkit/config/settings.hpp>

#include <ocfkit/base/duration.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace ocfkit::config {
namespace {

Truth truth(bool holds) {
    return holds ? Truth::yes : Truth::no;
}

/// The numbers to compare, or none if the text is not of the type.
std::vector<double> numbers_in(std::string_view text, std::string_view type) {
    std::vector<double> numbers;
    for (const auto piece : type == "version" ? split(text, ".") : std::vector{text}) {
        const std::string digits(piece);
        char* end = nullptr;
        numbers.push_back(std::strtod(digits.c_str(), &end));
        if (end == digits.c_str())
            return {};
    }
    while (numbers.size() > 1 && numbers.back() == 0)
        numbers.pop_back();
    return numbers;
}

std::partial_ordering compare(const Rule& rule, std::string_view actual) {
    const bool is_ranking = !is_one_of(rule.comparison, "eq ne");
    if (rule.value_type.empty() ? is_ranking : rule.value_type != "string") {
        const auto left = numbers_in(actual, rule.value_type);
        const auto right = numbers_in(rule.value, rule.value_type);
        if (!left.empty() && !right.empty())
            return left <=> right;
    }
    return lower(actual) <=> lower(rule.value);
}

Truth evaluate_attribute(const Rule& rule, const RuleContext& context) {
    const auto* node = context.node;
    if (node == nullptr)
        return Truth::unknown;
    std::optional<std::string_view> actual;
    if (rule.subject == "#uname")
        actual = node->name;
    else if (rule.subject == "#kind")
        actual = node->kind;
    else if (rule.subject == "#id" && !node->id.empty())
        actual = node->id;
    else if (const auto* attribute = find_setting(node->attributes, rule.subject))
        actual = attribute->value;
    else if (node->is_placeholder || !context.shows_attribute || !context.shows_attribute(rule.subject))
        return Truth::unknown;

    const auto& how = rule.comparison;
    if (how.ends_with("defined"))
        return truth(actual.has_value() == (how == "defined"));
    if (!actual)
        return truth(how == "ne");
    const auto order = compare(rule, *actual);
    return truth((std::is_lt(order) && is_one_of(how, "ne lt lte")) ||
                 (std::is_eq(order) && is_one_of(how, "eq lte gte")) ||
                 (std::is_gt(order) && is_one_of(how, "ne gt gte")));
}

/// Compares CLASS:PROVIDER:TYPE, in which any part may be left empty, with an agent's name.
bool agent_fits(std::string_view wanted, std::string_view agent) {
    const auto parts = [](std::string_view name) {
        const auto first = name.find(':');
        const auto last = name.rfind(':');
        return std::array{name.substr(0, first), name.substr(first + 1, first == last ? 0 : last - first - 1),
                          name.substr(last + 1)};
    };
    return std::ranges::equal(parts(wanted), parts(agent),
                              [](auto part, auto actual) { return part.empty() || part == actual; });
}

bool operation_fits(const Rule& rule, const Operation& operation) {
    const auto* interval = find_setting(operation.options, "interval");
    return rule.subject == operation.name &&
           (rule.value.empty() ||
            parse_duration(rule.value) == parse_duration(interval != nullptr ? interval->value : "0"));
}

} // namespace

std::optional<bool> parse_boolean(std::string_view text) {
    const auto word = lower(trim(text));
    if (is_one_of(word, "true yes on y 1"))
        return true;
    return is_one_of(word, "false no off n 0") ? std::optional(false) : std::nullopt;
}

std::optional<int> parse_score(std::string_view text) {
    text = trim(text);
    const int sign = text.starts_with('-') ? -1 : 1;
    const auto size = text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    if (same_ignoring_case(size, "INFINITY"))
        return sign * infinity;
    if (size.empty() || size.find_first_not_of("0123456789") != std::string_view::npos)
        return std::nullopt;
    return sign * static_cast<int>(std::min<std::int64_t>(parse_integer(size).value_or(infinity), infinity));
}

const Setting* find_setting(std::span<const Setting> settings, std::string_view name) {
    const auto found = std::ranges::find(settings, name, &Setting::name);
    return found != settings.end() ? &*found : nullptr;
}

Truth evaluate(const Rule& rule, const RuleContext& context) {
    switch (rule.kind) {
    case Rule::Kind::attribute: return evaluate_attribute(rule, context);
    case Rule::Kind::agent: return truth(!context.agent.empty() && agent_fits(rule.subject, context.agent));
    case Rule::Kind::operation:
        return truth(context.operation != nullptr && operation_fits(rule, *context.operation));
    case Rule::Kind::unknowable: return Truth::unknown;
    case Rule::Kind::all_of:
    case Rule::Kind::any_of: break;
    }
    const bool needs_all = rule.kind == Rule::Kind::all_of;
    auto result = truth(needs_all);
    for (const auto& part : rule.parts) {
        const auto answer = evaluate(part, context);
        result = needs_all ? std::min(result, answer) : std::max(result, answer);
    }
    return result;
}

Truth evaluate(const std::optional<Rule>& rule, const RuleContext& context) {
    return rule ? evaluate(*rule, context) : Truth::yes;
}

void visit_expressions(const Rule& rule, const std::function<void(const Rule&)>& visit) {
    if (rule.kind == Rule::Kind::attribute)
        visit(rule);
    for (const auto& part : rule.parts)
        visit_expressions(part, visit);
}

void append_by_precedence(Precedence& precedence, const SettingSets& own, const SettingSets* from_template) {
    const auto start = static_cast<std::ptrdiff_t>(precedence.size());
    for (const auto* sets : {&own, from_template})
        for (auto at = sets != nullptr ? sets->size() : 0; at > 0; --at)
            precedence.push_back(&(*sets)[at - 1]);
    if (std::ssize(precedence) - start > 1)
        std::stable_sort(precedence.begin() + start, precedence.end(),
                         [](const auto* left, const auto* right) { return left->score > right->score; });
}

Winner find_winner(const Precedence& precedence, std::string_view name, const RuleContext& context) {
    Winner winner;
    for (const auto* set : precedence) {
        const auto* setting = find_setting(set->settings, name);
        const auto applies = setting != nullptr ? evaluate(set->rule, context) : Truth::no;
        if (applies != Truth::no && winner.ruled == nullptr)
            winner.ruled = setting;
        if (applies == Truth::yes) {
            winner.plain = setting;
            break;
        }
    }
    return winner;
}

} // namespace ocfkit::config
