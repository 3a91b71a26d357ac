#pragma once

// The shapes that recur in the ha_cluster role's variables.

#include "variables.hpp"

namespace ocfkit::config::ansible {

/// One table of the role's. Each method throws InputError for a value of the wrong shape.
class Fields {
public:
    /// Notes each key that is not among the space-separated `keys`, unless there are none.
    Fields(const Tree& table, std::string_view keys, Draft& draft);

    /// Null if it is missing, or has no value.
    [[nodiscard]] const Tree* find(std::string_view key) const;
    [[nodiscard]] const Tree& required(std::string_view key) const { return table_->required(key); }
    [[nodiscard]] std::optional<Fields> table(std::string_view key, std::string_view keys) const;
    /// Without what is unknown, which is noted.
    [[nodiscard]] std::vector<Fields> tables(std::string_view key, std::string_view keys) const;
    [[nodiscard]] std::span<const Tree> list(std::string_view key) const;
    [[nodiscard]] std::string text(std::string_view key) const;
    /// The same for a key that must be there.
    [[nodiscard]] Reference name(std::string_view key) const;
    [[nodiscard]] std::vector<Reference> names(std::string_view key) const;
    /// Adds the key's value under this name, if it has one.
    void add_option(std::string_view key, std::string name, std::vector<Setting>& options) const;
    /// From a list of tables with a name and a value.
    [[nodiscard]] std::vector<Setting> pairs(std::string_view key) const { return pairs_in(list(key)); }
    [[nodiscard]] std::vector<Setting> pairs_in(std::span<const Tree> items) const;
    /// The pairs of the first of a list of sets, which is the only one that the role applies.
    [[nodiscard]] std::vector<Setting> first_set(std::string_view key) const;
    /// Its first key and value, which is short and holds no secret.
    [[nodiscard]] Span span(std::string_view key = "") const;

private:
    /// Whether it is a text with a part that cannot be told. That is noted.
    [[nodiscard]] bool is_unknown(const Tree& value) const;
    [[nodiscard]] Setting setting(std::string name, const Tree& value, Span start) const;

    const Tree* table_;
    Draft* draft_;
};

} // namespace ocfkit::config::ansible
