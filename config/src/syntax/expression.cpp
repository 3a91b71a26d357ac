#include "expression.hpp"

#include "vocabulary.hpp"

#include <fmt/core.h>

namespace ocfkit::config {
namespace {

constexpr std::string_view value_types = "string integer number version";
constexpr std::string_view date_fields =
    "start end hours monthdays weekdays yeardays yearsdays months weeks years "
    "weekyears moon days minutes seconds";

/// No date can be evaluated ahead of time, so its words are only passed over.
void skip_date(Words& words) {
    if (words.accept("lt gt")) {
        words.take("a date");
        return;
    }
    words.accept("in in_range spec date_spec");
    if (words.peek(1) == "to")
        words.take("a date");
    if (words.accept("to") && !words.accept("duration"))
        words.take("a date");
    while (words.at_pair() && is_one_of(words.rest().front().name(), date_fields))
        words.take("");
}

void read_comparison(Words& words, Rule& rule) {
    rule.subject = words.take("an attribute").text;
    // crm writes TYPE:COMPARISON, and pcs COMPARISON TYPE.
    const auto written = lower(words.peek());
    const auto colon = written.find(':');
    rule.comparison = written.substr(colon + 1);
    if (!is_one_of(rule.comparison, comparisons))
        words.refuse("expected a comparison such as eq");
    words.take("");
    if (colon != std::string::npos)
        rule.value_type = written.substr(0, colon);
    else if (words.at(value_types) && words.rest().size() > 1 && !place_among(words.peek(1), "and or )"))
        rule.value_type = lower(words.take("").text);
    const auto& value = words.take("a value");
    rule.value = value.text;
    if (rule.value.starts_with("literal{") && rule.value.ends_with('}'))
        rule.value = rule.value.substr(8, rule.value.size() - 9);
    else if (value.unknown || rule.value.starts_with("param{") || rule.value.starts_with("meta{"))
        rule.kind = Rule::Kind::unknowable;
}

Rule read_chain(Words& words, int depth);

Rule read_operand(Words& words, int depth) {
    if (words.accept("(")) {
        auto inner = read_chain(words, depth + 1);
        if (!words.accept(")"))
            words.refuse("expected ')'");
        return inner;
    }
    Rule rule{.kind = Rule::Kind::attribute, .span = words.empty() ? words.span : words.rest().front().span};
    const bool is_comparison = place_among(words.peek(1), comparisons).has_value();
    if (words.accept("date date-spec")) {
        rule.kind = Rule::Kind::unknowable;
        skip_date(words);
    } else if (words.at("defined not_defined")) {
        rule.comparison = lower(words.take("").text);
        rule.subject = words.take("an attribute").text;
    } else if (!is_comparison && words.accept("resource")) {
        rule.kind = Rule::Kind::agent;
        rule.subject = words.take("CLASS:PROVIDER:TYPE").text;
    } else if (!is_comparison && words.accept("op")) {
        rule.kind = Rule::Kind::operation;
        rule.subject = words.take("an operation").text;
        if (words.peek().starts_with("interval="))
            rule.value = words.take("").value();
    } else {
        read_comparison(words, rule);
    }
    return rule;
}

/// `and` and `or` bind equally, from the left.
Rule read_chain(Words& words, int depth) {
    const auto start = words.rest();
    Rule chain;
    do {
        if (depth > deepest_nesting)
            throw InputError(words.span,
                             fmt::format("a rule nests deeper than the limit of {}", deepest_nesting));
        chain.parts.push_back(read_operand(words, depth));
        chain.span = start.front().span.through(start[start.size() - words.rest().size() - 1].span);
        if (!words.at("and or"))
            break;
        const auto kind = words.at("and") ? Rule::Kind::all_of : Rule::Kind::any_of;
        if (chain.parts.size() > 1 && kind != chain.kind) {
            Rule outer;
            outer.parts.push_back(std::move(chain));
            chain = std::move(outer);
            ++depth;
        }
        chain.kind = kind;
    } while (words.accept("and or"));
    return chain;
}

} // namespace

Rule read_expression(Words& words) {
    return read_chain(words, 0);
}

} // namespace ocfkit::config
