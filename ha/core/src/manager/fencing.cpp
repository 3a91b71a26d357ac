// Nothing leaves a silent node, and nothing starts after a broken live move, until it is surely down there.
//
// No clock of the manager has a part in this. The failure detector gives it two facts about a node:
// `is_overdue`, that it has been silent for long enough to be given up, and `is_down`, that it surely runs
// nothing. Only the second allows a start elsewhere. Suppose that `web` runs on n2, and n2 is cut off:
//
//   1. n2 is overdue. `web` enters `fence`, and so does n2. The master stores that, and in the same
//      transaction ends n2's session. `web` may still be writing there.
//   2. n2's deadline passes, or its fence agent answers: it is down. `web` enters `recovery`, and the
//      next pass of that round starts it on n3.
//   3. The round names n2 in Round::fenced. The master stores it only if n2's session is still the one that
//      was found down (Master::add_fencing).
//
// Now let n2's network return between 1 and 2. It is tempting to take `web` back to `started`, but n2 may
// already have begun to stop it, and its watchdog or a fence agent may be about to reset it. So `fence` has
// no way back. n2 reads that it is being fenced, stops everything, and closes its session. That makes it down
// without a reset, and step 2 follows. Afterwards it joins afresh, and can be given services like any node.
//
// Both steps are stored, so a master that takes over in between finds `fence`, and carries on. It begins its
// own wait for the deadline, which can only make that longer.

#include "manager/phases.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace ocfkit::ha::manager {
namespace {

std::string why_down(SchedulerState& scheduler, const Node& node) {
    if (node.is_confirmed_down)
        return "an operator confirms that it is down";
    const auto unmanaged = unmanaged_on(scheduler.manager_status(), node);
    return unmanaged.empty() ? "it is fenced"
                             : fmt::format("what it managed is down, but {} may still be active there",
                                           enumerate(unmanaged));
}

} // namespace

/// A live move is the one time at which a service is meant to be on two nodes. Suppose that `vm` moves from
/// n1 to n2:
///
///  1. n1's migrate_to hands the guest to n2, and then times out. n1 reports a failed move.
///  2. `vm` is `started` on n1 again. n1 probes, and finds it stopped.
///  3. If n1 now started it, it would run on both.
///
/// So in step 2 the record names n2 as its `sweep_node`, and no node starts it while that stands. n2 stops
/// whatever has arrived, and says so under the record's uid. It waits for n1 to echo that uid first, since
/// until then migrate_to may still be under way, and deliver the guest after the stop. If n2 is silent, it is
/// fenced.
void sweep(SchedulerState& scheduler, Service& service) {
    auto& record = *service.record;
    if (record.sweep_node.empty())
        return;
    auto& node = scheduler.node(record.sweep_node);
    // If it has since come to that very node, any answer is about the one copy that is left.
    const auto& report = node.report_on(service.name);
    const auto result = SchedulerState::result_on(node, service);
    const bool has_answered =
        result != Result::none || (report.uid == record.uid && !report.is_probing && !report.is_active);
    const bool is_swept = result == Result::success || (&node == service.node && has_answered);
    if (!is_swept) {
        if (!node.is_down()) {
            if (node.is_overdue())
                scheduler.set_state(node, NodeState::fence,
                                    fmt::format("it may hold a part of {}", service.name));
            return;
        }
        scheduler.rely_on_down(node);
    }
    scheduler.log(LogEntry::Level::info, service.name, fmt::format("nothing of it is left on {}", node.name));
    record.sweep_node.clear();
    ++scheduler.changes;
}

/// Probes can find a service on several nodes. The record goes to one of them, and the others stop it. Such a
/// stop can fail, so each of them in turn is its `sweep_node`.
void find_strays(SchedulerState& scheduler) {
    for (const auto& [node_name, node] : scheduler.nodes) {
        if (!node.facts->report || node.is_down() || (node.facts->is_member && node.report == nullptr))
            continue;
        for (const auto& [name, report] : node.facts->report->services) {
            if (!report.is_active || !(node.is_present() || report.has_failed_stop()))
                continue;
            const auto* service = scheduler.find(name);
            if (service == nullptr || service->record == nullptr || service->node == &node ||
                service->is_in(ServiceState::migrate) || !service->record->sweep_node.empty())
                continue;
            service->record->sweep_node = node_name;
            scheduler.log(LogEntry::Level::warning, name,
                          fmt::format("it may also be active on {}", node_name));
            ++scheduler.changes;
        }
    }
}

/// A node is finished last, so that all of its services enter `recovery` on the same proof.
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
            scheduler.rely_on_down(node);
            if (node.awaited_fencing)
                scheduler.manager_status().fenced.insert(name);
            scheduler.set_state(node, NodeState::unknown, why_down(scheduler, node));
        }
}

} // namespace ocfkit::ha::manager
