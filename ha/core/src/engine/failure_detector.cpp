#include "failure_detector.hpp"

#include <ocfkit/base/assert.hpp>

namespace ocfkit::ha {
namespace {

bool has_fence_agent(const Deployment& deployment, const std::string& node) {
    const auto found = std::ranges::find(deployment.nodes, node, &NodeSettings::name);
    return found != deployment.nodes.end() && !found->fence_agent.empty();
}

} // namespace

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

void FailureDetector::note_awake(Instant now) {
    if (fence_after_ && now - stepped_at_ > *fence_after_ / 2)
        awake_since_ = now;
    stepped_at_ = now;
}

void FailureDetector::hear(const PeerMessage& message, Instant now) {
    const auto note = [&](std::string_view node, Milliseconds silence) {
        const auto found = entries_.find(node);
        if (found == entries_.end() || silence.count() < 0)
            return;
        auto& entry = found->second;
        entry.rumour_at = std::max(entry.rumour_at, std::optional(now - silence));
        if (node == message.node)
            entry.message_at = now;
        if (entry.liveness.is_lost)
            wake_ = now;
    };
    note(message.node, Milliseconds(0));
    for (const auto& [node, silence] : message.silences)
        note(node, silence);
}

void FailureDetector::note_life(const std::string& node, const View& view, Instant now) {
    if (!view.sessions.contains(node))
        return;
    listen(node, view, now);
    auto& entry = entries_.at(node);
    entry.seen_at = now;
    entry.has_beaten = true;
    wake_ = now;
}

bool FailureDetector::has_passed(Instant time, Instant now) {
    if (now < time)
        wake_ = std::min(wake_, time);
    return now >= time;
}

/// A wrong answer costs a needless fencing, so each silence must be the node's own. The store's counts only
/// if it has since heard this node. The channel's counts only if it lasted about as long as the store heard
/// the node, or else a closed port and an election of etcd would fence everyone. And a stall of this daemon
/// is no silence of others.
bool FailureDetector::is_lost(const Entry& entry, const Session& session, Instant now) {
    if (!fence_after_ || session.state != Session::State::open || !entry.rumour_at ||
        *entry.rumour_at + *fence_after_ < entry.seen_at)
        return false;
    return has_passed(std::max({*entry.rumour_at, entry.seen_at, awake_since_}) + *fence_after_, now) &&
           heard_at_ - entry.seen_at >= *fence_after_ / 2;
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
///
/// If the session lists vouchers, the deadline may have moved with their promises. Each of them had a part in
/// every such move, so any one can judge, from its own last promise. No other node can, until a voucher has
/// released the session.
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
    if (state == State::closed)
        return liveness;
    const bool vouches = std::ranges::any_of(
        session->vouchers, [&](const auto& voucher) { return voucher.second == host_of(settings_.token); });
    const auto deadline = entry.seen_at + timing.surely_down();
    if (state == State::ended && session->has_watchdog && (vouches || session->vouchers.empty()))
        liveness.is_down = has_passed(deadline, now);
    // A little later, so that a master that vouches closes the session first.
    liveness.may_be_released = vouches && has_passed(deadline + timing.heartbeat(), now);
    liveness.is_lost = node != settings_.node && is_lost(entry, *session, now);
    OCFKIT_ASSERT(!liveness.is_down || !may_run, "a node whose session is open or parked is not down");
    return liveness;
}

void FailureDetector::update(const View& view, Instant now) {
    const auto& deployment = *view.configuration.value->deployment.get();
    timing_ = {deployment.fence_timeout};
    fence_after_ = deployment.fence_after;
    listen(settings_.node, view, now);
    for (const auto& node : deployment.nodes)
        listen(node.name, view, now);
    for (const auto& session : view.sessions)
        listen(session.first, view, now);
    wake_ = never;
    for (auto& [node, entry] : entries_) {
        auto liveness = judge(node, entry, view, now);
        if (liveness.is_lost && has_fence_agent(deployment, node)) {
            liveness.is_member = false;
            liveness.is_overdue = true;
        }
        if (!entry.liveness.is_member)
            entry.joined_at = now;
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

ByName<Milliseconds> FailureDetector::peer_silences(Instant now) const {
    ByName<Milliseconds> silences;
    for (const auto& [node, entry] : entries_)
        if (entry.message_at)
            silences[node] = now - *entry.message_at;
    return silences;
}

bool FailureDetector::is_unheard_on_channel(std::string_view node) const {
    const auto found = entries_.find(node);
    if (found == entries_.end())
        return false;
    const auto& entry = found->second;
    return entry.seen_at - std::max(entry.joined_at, entry.message_at.value_or(entry.joined_at)) >
           timing_.absent();
}

ByName<std::shared_ptr<const Report>> FailureDetector::peers(const View& view) const {
    ByName<std::shared_ptr<const Report>> peers;
    for (const auto& [node, entry] : entries_)
        if (node != settings_.node && entry.liveness.is_member && has_current_report(view, node))
            peers[node] = entry_of(view.reports, node).value;
    return peers;
}

} // namespace ocfkit::ha
