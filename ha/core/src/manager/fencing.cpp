// Nothing leaves a silent node, and nothing starts after a broken live move, until it is surely down there.

#include "manager/phases.hpp"

#include <fmt/core.h>

namespace ocfkit::ha::manager {

void sweep(SchedulerState& scheduler, Service& service) {
    auto& record = *service.record;
    if (record.sweep_node.empty())
        return;
    auto& node = scheduler.node(record.sweep_node);
    // If it was recovered to that very node, any result is about the one copy that is left.
    const auto result = SchedulerState::result_on(node, service);
    const bool is_swept = result == Result::success || (&node == service.node && result != Result::none);
    if (!is_swept) {
        if (!node.is_down()) {
            if (node.is_overdue())
                scheduler.set_state(node, NodeState::fence,
                                    fmt::format("it may hold a part of {}", service.name));
            return;
        }
        scheduler.rely_on_down(node);
    }
    scheduler.log(LogEntry::Level::info, service.name,
                  fmt::format("nothing of its move is left on {}", node.name));
    record.sweep_node.clear();
    ++scheduler.changes;
}

void fence_nodes(SchedulerState& scheduler) {
    for (auto& service : scheduler.services)
        if (service.is_in(ServiceState::fence) && service.node->state != NodeState::fence) {
            scheduler.set_state(*service.node, NodeState::fence,
                                fmt::format("{} may run there", service.name));
            ++scheduler.changes;
        }
    for (auto& service : scheduler.services)
        if (service.is_in(ServiceState::fence) && service.node->is_down())
            scheduler.change(service, ServiceState::recovery, "its node is fenced");
    for (auto& [name, node] : scheduler.nodes)
        if (node.state == NodeState::fence && node.is_down()) {
            scheduler.round.fenced.push_back(name);
            scheduler.set_state(node, NodeState::unknown,
                                node.is_confirmed_down ? "an operator confirms that it is down"
                                                       : "it is fenced");
        }
}

} // namespace ocfkit::ha::manager
