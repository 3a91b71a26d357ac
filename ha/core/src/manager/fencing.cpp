// Nothing leaves a silent node, and nothing starts after a broken live move, until it is surely down there.

#include "manager/phases.hpp"

#include <fmt/core.h>

namespace ocfkit::ha::manager {

void sweep(Board& board, Service& service) {
    auto& record = *service.record;
    if (record.sweep_node.empty())
        return;
    auto& node = board.node(record.sweep_node);
    // A node gives no result for a deleted service. Once the source has none of it, no more can arrive.
    const bool is_swept =
        Board::result_on(node, service) == Result::success ||
        (!service.is_placed() && is_rid_of(board, node, service) &&
         (service.is_in(ServiceState::recovery) || is_rid_of(board, *service.node, service)));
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
            board.rely_on_down(node);
            board.set_state(node, NodeState::unknown,
                            node.is_confirmed_down ? "an operator confirms that it is down" : "it is fenced");
        }
}

} // namespace ocfkit::ha::manager
