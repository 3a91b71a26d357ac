#include "failure_detector.hpp"

#include <ocfkit/base/assert.hpp>

namespace ocfkit::ha {

std::string_view host_of(std::string_view token) {
    const auto slash = token.find('/');
    return token.substr(0, slash == std::string_view::npos ? 0 : slash);
}

bool is_listed_as_member(const View& view, std::string_view node) {
    if (!view.manager_status.value)
        return false;
    const auto found = view.manager_status.value->nodes.find(node);
    return found != view.manager_status.value->nodes.end() &&
           (found->second == NodeState::online || found->second == NodeState::maintenance);
}

bool has_current_report(const View& view, std::string_view node) {
    const auto& session = entry_of(view.sessions, node).value;
    const auto& report = entry_of(view.reports, node).value;
    return session && report && report->epoch == session->epoch;
}

void FailureDetector::listen(const std::string& node, const View& view, Instant now) {
    const auto revision = entry_of(view.heartbeats, node).revision;
    auto& entry = entries_.try_emplace(node, Entry{revision, now}).first->second;
    if (std::exchange(entry.heartbeat, revision) == revision)
        return;
    entry.seen_at = now;
    entry.has_beaten = true;
    if (node != settings_.node)
        return;
    if (!std::exchange(was_heard_, true) || now - heard_at_ > timing_.grace())
        heard_since_ = now;
    heard_at_ = now;
}

/// Silence alone never proves a node down, since this node's view may be the one that is late:
///
///  1. The master last saw a heartbeat of n2 at 0 s. Then its watch on the store stalls.
///  2. n2 goes on committing heartbeats, and each extends its deadline.
///  3. At 21 s the master has seen `fence_timeout` of silence, and n2 is rightly at work.
///
/// So the master first ends the session. No heartbeat commits after that, and a view that shows the end also
/// shows the last one. n2 sent it before this node first saw it, so `fence_timeout` after that sight, with 1%
/// for the clocks' rates, n2's deadline has passed. A new master counts from its own first sight, which is as
/// safe.
FailureDetector::NodeLiveness FailureDetector::judge(const std::string& node, const Entry& entry,
                                                     const View& view, Instant now) {
    using State = Session::State;
    const auto& [session, revision] = entry_of(view.sessions, node);
    NodeLiveness liveness{.session = revision, .report = entry_of(view.reports, node).revision};
    const auto state = session ? session->state : State::closed;
    const bool may_run = state == State::open || state == State::parked;
    if (settings_.is_alone) {
        // Any other name in a local store is an earlier name of this host.
        liveness.is_member = node == settings_.node;
        liveness.is_overdue = liveness.is_down = !liveness.is_member;
        return liveness;
    }
    const Timing timing = session && state != State::closed ? Timing{session->fence_timeout} : timing_;
    const bool is_heard = entry.has_beaten && heard_at_ - entry.seen_at < timing.absent();
    liveness.is_member = may_run && (is_heard || (is_in_grace() && is_listed_as_member(view, node)));
    // When a whole cluster starts, the first node waits a while for the others.
    liveness.is_overdue = state == State::ended || (state == State::closed && entry.was_open) ||
                          silence_of(node) >= timing.overdue();
    liveness.is_down = state == State::closed;
    if (state == State::ended && session->has_watchdog) {
        const auto deadline = entry.seen_at + timing.surely_down();
        liveness.is_down = now >= deadline;
        if (!liveness.is_down)
            wake_ = std::min(wake_, deadline);
    }
    OCFKIT_ASSERT(!liveness.is_down || !may_run, "a node whose session is open or parked is not down");
    return liveness;
}

void FailureDetector::update(const View& view, Instant now) {
    const auto& deployment = *view.configuration.value->deployment.get();
    timing_ = {deployment.fence_timeout};
    listen(settings_.node, view, now);
    for (const auto& node : deployment.nodes)
        listen(node.name, view, now);
    for (const auto& session : view.sessions)
        listen(session.first, view, now);
    wake_ = never;
    for (auto& [node, entry] : entries_) {
        const auto liveness = judge(node, entry, view, now);
        entry.was_open = entry.was_open || (liveness.is_member && entry.has_beaten);
        if (std::exchange(entry.liveness, liveness) != liveness)
            ++version_;
    }
}

const FailureDetector::NodeLiveness& FailureDetector::liveness(std::string_view node) const {
    static const NodeLiveness stranger{.is_overdue = true, .is_down = true};
    const auto found = entries_.find(node);
    return found == entries_.end() ? stranger : found->second.liveness;
}

Milliseconds FailureDetector::silence_of(std::string_view node) const {
    if (!was_heard_ || is_in_grace())
        return Milliseconds(0);
    const auto found = entries_.find(node);
    return found == entries_.end() ? Milliseconds::max() : heard_at_ - found->second.seen_at;
}

Milliseconds FailureDetector::unchanged_for(std::string_view node, Instant now) const {
    const auto found = entries_.find(node);
    return found == entries_.end() ? Milliseconds(0) : now - found->second.seen_at;
}

bool FailureDetector::hears_itself(Instant now) const {
    return settings_.is_alone || (was_heard_ && now - heard_at_ < timing_.grace());
}

ByName<std::shared_ptr<const Report>> FailureDetector::peers(const View& view) const {
    ByName<std::shared_ptr<const Report>> peers;
    for (const auto& [node, entry] : entries_)
        if (node != settings_.node && entry.liveness.is_member && has_current_report(view, node))
            peers[node] = entry_of(view.reports, node).value;
    return peers;
}

} // namespace ocfkit::ha
