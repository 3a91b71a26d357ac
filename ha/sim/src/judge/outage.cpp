#include "judge/outage.hpp"

#include "world/world.hpp"

namespace ocfkit::ha::sim {

bool OutageJudge::has_failed_stop() const {
    return std::ranges::any_of(world_.truth.hosts, [](const Host& host) { return !host.unstopped.empty(); });
}

void OutageJudge::begin() {
    const auto& deployment = world_.truth.deployment();
    const auto is_ready = [&](const Node& node) {
        const auto& session = entry_of(world_.store.view()->sessions, node.host().name).value;
        return node.is_member() && !node.is_impaired() && !node.is_leaving() && session &&
               session->state == Session::State::open && session->vouchers.size() + 1 == world_.nodes.size();
    };
    applies_ =
        applies_ || (world_.nodes.size() > 1 && world_.store.has_quorum() && !world_.peers.has_faults() &&
                     world_.agenda.now() - disturbed_at_ >= deployment.fence_timeout / 4 &&
                     std::ranges::all_of(world_.nodes, is_ready) && !has_failed_stop());
}

/// An outage beside another fault uses up the nodes' time, and they need a heartbeat to make that good.
void OutageJudge::end() {
    if (!applies_ && !world_.store.has_quorum())
        disturb();
}

void OutageJudge::disturb() {
    disturbed_at_ = world_.agenda.now();
    applies_ = false;
}

void OutageJudge::check(const Node& node) {
    // With the store there, a failed stop is a reason to be fenced.
    if (applies_ && world_.store.has_quorum() && has_failed_stop())
        disturb();
    if (applies_ && !node.is_member())
        throw Failure{"outlives-the-store", node.host().name + " gives up, though only the store has failed"};
}

} // namespace ocfkit::ha::sim
