#pragma once

#include <ocfkit/base/source.hpp>

namespace ocfkit::lint {

/// A comment that begins with "ocf-lint:".
struct Directive {
    Span span;
    std::vector<std::string_view> words; ///< those after the colon
    bool ends_a_statement = false;       ///< something precedes it on its line

    [[nodiscard]] bool declares_a_need() const { return words.size() > 1 && words[1] == "needs"; }
};

/// In `#` comments, or in XML's if the text is XML.
std::vector<Directive> directives_in(const Source& source);

} // namespace ocfkit::lint
