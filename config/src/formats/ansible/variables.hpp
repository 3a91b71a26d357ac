#pragma once

// Ansible's variables, and as much of Jinja as tells their values. What cannot be told stays in its text as
// "{{ expression }}".

#include "draft.hpp"

#include <ocfkit/config/settings.hpp>
#include <ocfkit/config/tree.hpp>

namespace ocfkit::config::ansible {

/// Nothing, if only a run could tell.
using Value = std::optional<Tree>;

inline bool has_placeholder(std::string_view text) {
    return text.find("{{") != npos;
}
inline bool is_scalar(const Tree& value) {
    return value.kind != Tree::Kind::list && value.kind != Tree::Kind::table;
}
inline Tree text_value(std::string text) {
    return {.kind = Tree::Kind::text, .text = std::move(text)};
}
/// As Ansible would put it on a command line. Nothing for a list or a table.
std::optional<std::string> text_of(const Tree& value);
Truth truth_of(const Value& value);

class Variables {
public:
    /// Definitions that last as long as it does.
    class Scope {
    public:
        Scope(Variables& variables, const Tree* table);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() { variables_.scopes_.pop_back(); }

        /// A loop's variable. In what stays unknown it is called `alias`, to tell the rounds apart.
        void bind(const std::string& name, Value value, std::string alias);

    private:
        Variables& variables_;
    };

    Variables(Draft& draft, Span whole) : draft_(draft), where_(whole) {}

    /// As set_fact and register do.
    void set_fact(const std::string& name, Value value) { facts_[name] = std::move(value); }
    [[nodiscard]] bool is_defined(std::string_view name) const;
    [[nodiscard]] std::vector<std::string> names() const;
    Value find(const std::string& name);

    /// With every template in it filled in.
    Tree resolve(const Tree& tree);
    Value evaluate(std::string_view expression);
    /// Of a `when`: one condition, or a list of them.
    Truth holds(const Tree& condition);
    std::string placeholder_for(std::string_view expression) const;
    /// Pays for a value that was made. Throws InputError past the limit.
    void spend(const Tree& value);
    void spend(std::size_t count) { draft_.budget.spend(count, where_); }

private:
    struct Variable {
        const Tree* written = nullptr; ///< or else it is a loop's
        Value value;
        std::string alias;
    };

    [[nodiscard]] const Variable* innermost(std::string_view name) const;

    Draft& draft_;
    Span where_; ///< of the template at hand
    std::vector<TextMap<Variable>> scopes_;
    TextMap<Value> facts_;
    std::vector<const Tree*> resolving_;
};

/// Fills in a text's expressions, and follows its `if` and `for` statements.
std::string render(std::string_view text, Variables& variables);

} // namespace ocfkit::config::ansible
