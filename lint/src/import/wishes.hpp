#pragma once

#include "translation.hpp"

namespace ocfkit::lint::importing {

/// What the location constraints say of one service.
struct Wishes {
    struct Preferred {
        std::string test;
        int score = 0;
        Span span;
    };

    std::vector<int> scores;   ///< by node of the outline; empty if none has any. Below 0 it cannot run there
    std::vector<int> promoted; ///< the same for its promotion
    std::string_view id;       ///< of the first constraint that gave a score
    Span span;
    std::vector<std::string> required;
    std::vector<Preferred> preferred;
    std::string_view tests_id; ///< of the first that gave a test
    Span tests_span;
};

/// By service. Notes what has no place in them.
std::vector<Wishes> gather_wishes(Translation& work);

/// As Pacemaker adds them.
int add_scores(int left, int right);

} // namespace ocfkit::lint::importing
