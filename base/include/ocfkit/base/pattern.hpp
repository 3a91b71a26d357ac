#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ocfkit {

/// A POSIX extended regular expression.
class Pattern {
public:
    /// Nothing if the expression is invalid, or could take unreasonably long: back-references, counted
    /// repeats that multiply to over 1,000, or more than 1,000 characters.
    static std::optional<Pattern> compile(const std::string& expression);

    [[nodiscard]] bool matches(const std::string& text) const;
    /// For each match, its first group, or the whole match if there is no group.
    [[nodiscard]] std::vector<std::string> find_all(const std::string& text) const;

private:
    struct Compiled;
    std::shared_ptr<const Compiled> compiled_;
};

} // namespace ocfkit
