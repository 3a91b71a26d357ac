#pragma once

#include <ocfkit/base/source.hpp>

#include <span>

namespace ocfkit::config {

inline constexpr int deepest_tree = 100;

/// A value of a structured text, with its place. It keeps the parsers' heavy headers out of the readers.
struct Tree {
    enum class Kind : std::uint8_t { text, number, boolean, list, table, other };

    Kind kind = Kind::table;
    std::string key;            ///< its name in the table that holds it
    std::string text;           ///< of a text, number or boolean
    std::vector<Tree> children; ///< in the order in which they are written
    Span span;
    Span key_span;

    [[nodiscard]] const Tree* find(std::string_view name) const;

    // Each of these throws InputError for a value of another kind.
    [[nodiscard]] const std::string& as_text() const;
    [[nodiscard]] std::span<const Tree> as_list() const;
    [[nodiscard]] std::span<const Tree> as_table() const;
    [[nodiscard]] std::vector<std::string> as_texts() const;

    /// Throws InputError if there is no such child.
    [[nodiscard]] const Tree& required(std::string_view name) const;
    /// Throws InputError for any key but the space-separated `known`.
    void allow_only(std::string_view known) const;
    /// Throws InputError if `version` is given, and is not 1.
    void check_version() const;
};

/// Throws InputError.
Tree parse_toml(const Source& source);

} // namespace ocfkit::config
