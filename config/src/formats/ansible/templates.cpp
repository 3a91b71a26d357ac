// A text with Jinja's expressions and statements in it.

#include "variables.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::ansible {
namespace {

class Rendering {
public:
    Rendering(std::string_view text, Variables& variables) : rest_(text), variables_(variables) {}

    std::string run() && {
        while (!rest_.empty())
            block(true, 0);
        return std::move(text_);
    }

private:
    /// Reads up to a statement that ends or divides a block, and returns that.
    std::string_view block(bool is_shown, int depth) {
        constexpr int deepest = 10;
        while (!rest_.empty()) {
            const auto [kind, inside] = take_piece(is_shown);
            const auto keyword = inside.substr(0, inside.find_first_of(" \t\r\n("));
            if (kind == '{' && is_shown)
                insert(inside);
            else if (kind != '%')
                continue;
            else if (is_one_of(keyword, "elif else endif endfor"))
                return inside;
            else if (keyword == "if" && depth < deepest)
                branch(inside, is_shown, depth + 1);
            else if (keyword == "for" && depth < deepest)
                repeat(inside.substr(keyword.size()), is_shown, depth + 1);
        }
        return {};
    }

    /// Copies text up to the next tag, and takes that. Its kind is the letter after its brace.
    std::pair<char, std::string_view> take_piece(bool is_shown) {
        auto start = rest_.find('{');
        while (start != npos && rest_.substr(start + 1, 1).find_first_of("{%#") != 0)
            start = rest_.find('{', start + 1);
        const char kind = start != npos ? rest_[start + 1] : '\0';
        const auto end =
            start != npos ? rest_.find(std::string{kind == '{' ? '}' : kind, '}'}, start + 2) : npos;
        variables_.spend(1 + (std::min(end, rest_.size()) / 16));
        text_.append(is_shown ? rest_.substr(0, end != npos ? start : npos) : "");
        if (end == npos) {
            rest_ = {};
            return {};
        }
        auto inside = rest_.substr(start + 2, end - start - 2);
        rest_.remove_prefix(end + 2);
        if (inside.starts_with('-')) {
            inside.remove_prefix(1);
            text_.erase(is_shown ? text_.find_last_not_of(blanks) + 1 : text_.size());
        }
        if (inside.ends_with('-')) {
            inside.remove_suffix(1);
            rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks), rest_.size()));
        } else if (kind != '{' && rest_.starts_with('\n')) {
            rest_.remove_prefix(1);
        }
        return {kind, trim(inside)};
    }

    void insert(std::string_view expression) {
        const auto value = variables_.evaluate(expression);
        text_ += value && is_scalar(*value) ? *text_of(*value) : variables_.placeholder_for(expression);
    }

    /// Takes the first branch that may hold.
    void branch(std::string_view statement, bool is_shown, int depth) {
        while (!statement.empty() && !statement.starts_with("end")) {
            const auto condition = statement.substr(statement.starts_with("if") ? 2 : 4);
            const bool is_taken =
                is_shown && (statement == "else" || truth_of(variables_.evaluate(condition)) != Truth::no);
            statement = block(is_taken, depth);
            is_shown = is_shown && !is_taken;
        }
    }

    /// NAME in LIST, or KEY, VALUE in TABLE.items(). A list that is not known has one round.
    void repeat(std::string_view head, bool is_shown, int depth) {
        const auto middle = std::min(head.find(" in "), head.size());
        const auto names = split(head.substr(0, middle), ", ()");
        auto source = trim(head.substr(std::min(middle + 4, head.size())));
        if (names.size() == 2 && source.ends_with(".items()"))
            source = source.substr(0, source.rfind('.'));
        auto items = is_shown ? variables_.evaluate(source) : Value();
        const bool is_known =
            items && !is_scalar(*items) && (names.size() == 1 || items->kind == Tree::Kind::table);
        const auto rounds = is_known ? items->children.size() : 1;
        const auto body = rest_;
        for (std::size_t round = 0; round < std::max<std::size_t>(rounds, 1); ++round) {
            Variables::Scope scope(variables_, nullptr);
            for (std::size_t at = 0; at < names.size(); ++at) {
                Value item;
                if (is_known && rounds > 0)
                    item = items->kind == Tree::Kind::table && at == 0
                               ? text_value(items->children[round].key)
                               : items->children[round];
                scope.bind(std::string(names[at]), std::move(item), "");
            }
            scope.bind("loop", loop_state(round, rounds), "");
            rest_ = body;
            if (block(is_shown && rounds > 0, depth) == "else")
                block(is_shown && rounds == 0, depth);
        }
    }

    static Tree loop_state(std::size_t round, std::size_t rounds) {
        return {.children = {{Tree::Kind::text, "index", std::to_string(round + 1)},
                             {Tree::Kind::text, "index0", std::to_string(round)},
                             {Tree::Kind::boolean, "first", fmt::format("{}", round == 0)},
                             {Tree::Kind::boolean, "last", fmt::format("{}", round + 1 == rounds)}}};
    }

    std::string_view rest_;
    Variables& variables_;
    std::string text_;
};

} // namespace

std::string render(std::string_view text, Variables& variables) {
    return Rendering(text, variables).run();
}

} // namespace ocfkit::config::ansible
