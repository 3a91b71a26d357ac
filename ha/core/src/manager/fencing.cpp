// Nothing leaves a silent node, and nothing starts after a broken live move, until it is surely down there.

#include "manager/phases.hpp"

#include <fmt/core.h>

namespace ocfkit::ha::manager {

void sweep(Board& board, Service& service) {
    auto& record = *service.record;
    if (record.sweep_node.empty())
        return;
    auto& node = board.node(record.sweep_node);
    // If it was recovered to that very node, any result is about the one copy that is left.
    const auto result = Board::result_on(node, service);
    const bool is_swept = result == Result::success || (&node == service.node && result != Result::none);
    if (!is_swept) {
        if (!node.is_down()) {
            if (board.is_overdue(node))
                board.set_state(node, NodeState::fence,
                                fmt::format("it may hold a part of {}", service.name));
            return;
        }
        board.rely_on_down(node);
    }
    board.note(Note::Level::info, service.name, fmt::format("nothing of its move is left on {}", node.name));
    record.sweep_node.clear();
    ++board.changes;
}

void fence_nodes(Board& board) {
    for (auto& service : board.services)
        if (service.is_in(ServiceState::fence) && service.node->state != NodeState::fence) {
            board.set_state(*service.node, NodeState::fence, fmt::format("{} may run there", service.name));
            board.changes += board.is_own() ? 1U : 0U;
        }
    for (auto& service : board.services)
        if (service.is_in(ServiceState::fence) && service.node->is_down())
            board.change(service, ServiceState::recovery, "its node is fenced");
    for (auto& [name, node] : board.nodes)
        if (node.state == NodeState::fence && node.is_down()) {
            board.round.fenced.push_back(name);
            board.set_state(node, NodeState::unknown,
                            node.is_confirmed_down ? "an operator confirms that it is down" : "it is fenced");
        }
}

} // namespace ocfkit::ha::manager
