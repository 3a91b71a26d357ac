#include "moves.hpp"

#include <fmt/core.h>

namespace ocfkit::config {

void clear_moves(Draft& draft, const ManualMove& move) {
    const auto ban = fmt::format("cli-ban-{}-on-", move.resource.id);
    const auto preference = "cli-prefer-" + move.resource.id;
    draft.budget.spend(draft.cluster.locations.size() / 16, move.span);
    std::erase_if(draft.cluster.locations, [&](const Location& old) {
        return (old.id.starts_with(ban) || old.id == preference) &&
               (move.node.empty() || old.preferences.empty() || old.preferences[0].node == move.node ||
                holds_unknown(old.preferences[0].node));
    });
}

/// A move to no node is a ban from the present one.
void add_move(Draft& draft, const ManualMove& move, bool bans) {
    bans = bans || move.node.empty();
    const auto node = move.node.empty() ? "${node}" : move.node;
    Location location{{.id = bans ? fmt::format("cli-ban-{}-on-{}", move.resource.id, node)
                                  : "cli-prefer-" + move.resource.id,
                       .sets = {{.members = {move.resource}}},
                       .span = move.span}};
    location.preferences.push_back({.node = node, .score = bans ? -infinity : infinity, .role = move.role});
    clear_moves(draft, {move.resource, node, move.role, move.span});
    std::erase_if(draft.cluster.locations, [&](const Location& old) { return old.id == location.id; });
    draft.cluster.locations.push_back(std::move(location));
}

} // namespace ocfkit::config
