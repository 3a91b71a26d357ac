#pragma once

// The constraints that crm_resource writes when pcs or crm moves or bans a resource.

#include "draft.hpp"

namespace ocfkit::config {

struct ManualMove {
    Reference resource;
    std::string node; ///< empty for wherever it runs
    Role role = Role::any;
    Span span;
};

void add_move(Draft& draft, const ManualMove& move, bool bans);
/// Without a node, those for all nodes.
void clear_moves(Draft& draft, const ManualMove& move);

} // namespace ocfkit::config
