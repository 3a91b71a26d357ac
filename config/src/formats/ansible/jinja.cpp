#include "jinja.hpp"

#include "formats/script/scanning.hpp"

#include <algorithm>

namespace ocfkit::config::ansible {
namespace {

Truth negation_of(Truth truth) {
    return truth == Truth::unknown ? truth : truth == Truth::yes ? Truth::no : Truth::yes;
}

std::optional<std::string> known_text(const Value& value) {
    return value && !is_undefined(*value) && !has_placeholder(value->text) ? text_of(*value) : std::nullopt;
}

std::optional<std::int64_t> number_of(const Value& value) {
    return value && value->text.size() < 10 ? parse_integer(value->text) : std::nullopt;
}

Truth is_among(const Value& part, const Value& whole) {
    const auto text = known_text(part);
    if (!text || !whole || (is_scalar(*whole) && !known_text(whole)))
        return Truth::unknown;
    auto found = whole->text.find(*text) != npos ? Truth::yes : Truth::no;
    for (const auto& child : whole->children)
        if ((whole->kind == Tree::Kind::table ? child.key : text_of(child)) == text)
            found = Truth::yes;
        else if (has_placeholder(child.text))
            found = std::max(found, Truth::unknown);
    return found;
}

Value compared(std::string_view sign, const Value& left, const Value& right) {
    if (is_one_of(sign, "== !=") && known_text(left) && known_text(right))
        return boolean_value((known_text(left) == known_text(right)) == (sign == "=="));
    const auto one = number_of(left);
    const auto other = number_of(right);
    if (!one || !other)
        return {};
    return boolean_value(one == other ? sign.ends_with('=') : (one < other) == sign.starts_with('<'));
}

Value combined(char sign, Value left, const Value& right) {
    if (!left || !right || is_undefined(*left) || is_undefined(*right))
        return {};
    if (const auto one = number_of(left), other = number_of(right); one && other && sign != '~')
        return text_value(std::to_string(sign == '+'   ? *one + *other
                                         : sign == '-' ? *one - *other
                                                       : *one * *other));
    if (sign == '+' && left->kind == Tree::Kind::list && right->kind == Tree::Kind::list) {
        left->children.insert(left->children.end(), right->children.begin(), right->children.end());
        return left;
    }
    const bool joins = sign == '~' || (sign == '+' && known_text(left) && known_text(right));
    return joins && is_scalar(*left) && is_scalar(*right) ? text_value(*text_of(*left) + *text_of(*right))
                                                          : Value();
}

/// Each method reads one level of Jinja's grammar, the loosest first.
class Evaluation {
public:
    Evaluation(std::string_view text, Variables& variables) : rest_(trim(text)), variables_(variables) {}

    Value run() {
        auto value = choice();
        return rest_.empty() && !failed_ && value && !is_undefined(*value) ? value : Value();
    }

private:
    bool accept(std::string_view token) {
        const auto name = script::name_length(rest_);
        if (failed_ || !rest_.starts_with(token) || (name != 0 && name != token.size()))
            return false;
        take(token.size());
        return true;
    }
    void expect(std::string_view token) { failed_ = !accept(token); }
    std::string take(std::size_t length) {
        std::string token(rest_.substr(0, length));
        rest_ = trim(rest_.substr(token.size()));
        return token;
    }

    Value choice() {
        constexpr int deepest = 20;
        failed_ = failed_ || ++depth_ > deepest;
        auto value = failed_ ? Value() : either();
        if (accept("if")) {
            const auto condition = truth_of(either());
            auto otherwise = accept("else") ? choice() : text_value("");
            if (condition != Truth::yes)
                value = condition == Truth::no ? std::move(otherwise) : Value();
        }
        --depth_;
        return value;
    }

    Value either() {
        auto value = both();
        while (accept("or"))
            if (auto other = both(); truth_of(value) == Truth::no)
                value = std::move(other);
            else if (truth_of(value) == Truth::unknown)
                value = other && other->kind == Tree::Kind::boolean && truth_of(other) == Truth::yes
                            ? other
                            : Value();
        return value;
    }

    Value both() {
        auto value = negation();
        while (accept("and"))
            value = boolean_value(std::min(truth_of(value), truth_of(negation())));
        return value;
    }

    Value negation() {
        if (!accept("not"))
            return comparison();
        return boolean_value(negation_of(truth_of(comparison())));
    }

    Value comparison() {
        auto value = sum();
        for (const std::string_view sign : {"==", "!=", "<=", ">=", "<", ">"})
            if (accept(sign))
                return compared(sign, value, sum());
        const bool is_negated = accept("not");
        if (!accept("in")) {
            failed_ = failed_ || is_negated;
            return value;
        }
        const auto found = is_among(value, sum());
        return boolean_value(is_negated ? negation_of(found) : found);
    }

    Value sum() {
        auto value = product();
        for (char sign = 0; !rest_.empty() && (sign = rest_[0], accept("+") || accept("-") || accept("~"));)
            value = combined(sign, std::move(value), product());
        return value;
    }

    Value product() {
        auto value = filtered();
        while (accept("*"))
            value = combined('*', std::move(value), filtered());
        return value;
    }

    Value filtered() {
        for (auto value = operand();;) {
            if (value)
                variables_.spend(*value);
            if (accept("[")) {
                const auto key = known_text(choice());
                expect("]");
                value = value && key ? part_of(*value, *key) : Value();
            } else if (const bool is_filter = accept("|"); is_filter || accept(".")) {
                const auto name = take_name();
                const bool is_call = accept("(");
                const auto arguments = is_call ? list(")") : std::vector<Value>();
                if (value)
                    value = is_filter || is_call ? apply_filter(name, *value, arguments, variables_)
                                                 : part_of(*value, name);
            } else if (accept("is")) {
                value = tested(value);
            } else {
                return value;
            }
        }
    }

    Value tested(const Value& value) {
        const bool is_negated = accept("not");
        const auto test = take_name();
        if (accept("("))
            list(")");
        if (!value || !is_one_of(test, "defined undefined"))
            return {};
        return boolean_value((is_undefined(*value) == (test == "undefined")) != is_negated);
    }

    /// Or a number.
    std::string take_name() {
        const auto length = std::max(script::name_length(rest_),
                                     std::min(rest_.find_first_not_of("0123456789"), rest_.size()));
        failed_ = failed_ || length == 0;
        return take(length);
    }

    std::vector<Value> list(std::string_view end) {
        std::vector<Value> items;
        while (!failed_ && !accept(end)) {
            if (rest_.starts_with("attribute="))
                take(rest_.find('=') + 1);
            items.push_back(choice());
            if (!rest_.starts_with(end))
                expect(",");
        }
        return items;
    }

    Value operand() {
        if (accept("(")) {
            auto value = choice();
            expect(")");
            return value;
        }
        if (accept("[")) {
            Tree all{.kind = Tree::Kind::list};
            for (auto& item : list("]"))
                all.children.push_back(std::move(item).value_or(text_value("{{ item }}")));
            return all;
        }
        if (rest_.starts_with('"') || rest_.starts_with('\'')) {
            const auto end = rest_.find(rest_[0], 1);
            failed_ = failed_ || end == npos;
            return failed_ ? Value() : text_value(take(end + 1).substr(1, end - 1));
        }
        const std::string sign = accept("-") ? "-" : "";
        const auto name = take_name();
        if (accept("(")) // such as lookup()
            list(")");
        else if (parse_integer(name))
            return text_value(sign + name);
        else if (is_one_of(name, "true True false False"))
            return boolean_value(lower(name) == "true");
        else if (sign.empty() && !failed_)
            return variables_.find(name);
        return {};
    }

    std::string_view rest_;
    Variables& variables_;
    int depth_ = 0;
    bool failed_ = false;
};

} // namespace

Value evaluate_jinja(std::string_view expression, Variables& variables) {
    return Evaluation(expression, variables).run();
}

} // namespace ocfkit::config::ansible
