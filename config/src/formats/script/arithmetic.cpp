#include "arithmetic.hpp"

#include "scanning.hpp"
#include "syntax/expression.hpp"
#include "text.hpp"

#include <array>

namespace ocfkit::config::script {
namespace {

using Number = std::optional<std::int64_t>;

/// From the loosest to the tightest. Of two with the same start, the longer comes first.
constexpr std::array<std::array<std::string_view, 4>, 7> operators{
    {{","}, {"||"}, {"&&"}, {"==", "!="}, {"<=", ">=", "<", ">"}, {"+", "-"}, {"*", "/", "%"}}};

/// Larger numbers count as unknown, so that no product overflows.
Number bounded(Number number) {
    return number && *number >= INT32_MIN && *number <= INT32_MAX ? number : std::nullopt;
}

Number combine(Number one, std::string_view sign, Number other) {
    if (sign == ",")
        return other;
    if (!one || !other || (*other == 0 && (sign == "/" || sign == "%")))
        return std::nullopt;
    const auto left = *one;
    const auto right = *other;
    switch (sign[0]) {
    case '+': return bounded(left + right);
    case '-': return bounded(left - right);
    case '*': return bounded(left * right);
    case '/': return bounded(left / right);
    case '%': return left % right;
    case '|': return left != 0 || right != 0;
    case '&': return left != 0 && right != 0;
    case '!': return left != right;
    default: return left == right ? sign.ends_with('=') : sign[0] == (left < right ? '<' : '>');
    }
}

class Calculation {
public:
    Calculation(std::string_view text, Variables& variables) : rest_(text), variables_(variables) {}

    Number result() {
        const auto value = read_level(0);
        return trim(rest_).empty() ? value : std::nullopt;
    }

private:
    bool accept(std::string_view sign) {
        rest_ = trim(rest_);
        const bool found = !sign.empty() && rest_.starts_with(sign);
        rest_.remove_prefix(found ? sign.size() : 0);
        return found;
    }

    Number read_level(std::size_t level) {
        if (level == operators.size())
            return read_operand();
        auto value = read_level(level + 1);
        for (std::size_t at = 0; at < operators[level].size();)
            if (const auto sign = operators[level][at++]; accept(sign)) {
                value = combine(value, sign, read_level(level + 1));
                at = 0;
            }
        return value;
    }

    Number read_operand() {
        // Each operand may open a level, so this limits both the length and the depth.
        if (++operands_ > deepest_nesting)
            return std::nullopt;
        if (accept("(")) {
            const auto value = read_level(0);
            return accept(")") ? value : std::nullopt;
        }
        for (const std::string_view sign : {"++", "--"})
            if (accept(sign)) {
                const auto name = take_name();
                return store(name, combine(load(name), sign, 1));
            }
        for (const std::string_view sign : {"-", "+", "!"})
            if (accept(sign))
                return combine(0, sign == "!" ? "==" : sign, read_operand());
        if (name_length(rest_) > 0)
            return read_variable();
        const bool is_decimal = accept("10#");
        const auto digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
        rest_.remove_prefix(digits.size());
        return is_decimal || digits.size() == 1 || !digits.starts_with('0') ? bounded(parse_integer(digits))
                                                                            : std::nullopt;
    }

    Number read_variable() {
        const auto name = take_name();
        const auto value = load(name);
        for (const std::string_view sign : {"++", "--"})
            if (accept(sign)) {
                store(name, combine(value, sign, 1));
                return value;
            }
        for (const std::string_view sign : {"+=", "-=", "*=", "/=", "%="})
            if (accept(sign))
                return store(name, combine(value, sign.substr(0, 1), read_level(1)));
        return !rest_.starts_with("==") && accept("=") ? store(name, read_level(1)) : value;
    }

    std::string take_name() {
        rest_ = trim(rest_);
        std::string name(rest_.substr(0, name_length(rest_)));
        rest_.remove_prefix(name.size());
        return name;
    }

    [[nodiscard]] Number load(const std::string& name) const {
        const auto* variable = variables_.find(name);
        if (variable == nullptr)
            return std::nullopt;
        const auto* text = variable->at("0");
        return text == nullptr || text->empty() ? 0 : bounded(parse_integer(*text));
    }

    Number store(const std::string& name, Number value) {
        variables_.set(name, Variable::of(value ? std::to_string(*value) : unknown_variable(name)));
        return value;
    }

    std::string_view rest_;
    Variables& variables_;
    int operands_ = 0;
};

} // namespace

std::optional<std::int64_t> calculate(std::string_view expression, Variables& variables) {
    return Calculation(expression, variables).result();
}

} // namespace ocfkit::config::script
