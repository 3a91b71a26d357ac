#pragma once

// The grammar of DRBD's files: words that end in ';', or in a section between braces.

#include <ocfkit/config/read.hpp>

namespace ocfkit::config::drbd {

struct Statement {
    std::vector<std::string> words; ///< at least one, without their quotes
    std::vector<Statement> children;
    bool is_section = false;
    Span span;     ///< its words
    Span key_span; ///< the first alone, for a statement whose value may be private

    [[nodiscard]] const std::string& key() const { return words.front(); }
};

/// Leaves out `skip` sections. Throws InputError, and quotes no word there.
std::vector<Statement> parse_statements(const Source& source, ExpansionBudget& budget);

} // namespace ocfkit::config::drbd
