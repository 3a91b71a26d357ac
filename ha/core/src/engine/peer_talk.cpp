#include "peer_talk.hpp"

#include <utility>

namespace ocfkit::ha {
namespace {

constexpr int messages_within_fence_after = 10;

bool is_configured(const View& view, const std::string& node) {
    return std::ranges::count(view.configuration.value->deployment.get()->nodes, node, &NodeSettings::name) >
           0;
}

bool has_seen_the_end(const Session& session, const PeerMessage& request) {
    return session.epoch > request.epoch ||
           (session.epoch == request.epoch &&
            (session.state == Session::State::ended || session.state == Session::State::closed));
}

} // namespace

PeerMessage PeerTalk::greeting() const {
    return {settings_.node, settings_.token, membership_.is_owner() ? membership_.session()->epoch : 0};
}

/// Refusing keeps takeovers quick: a node that alone has lost the store gets no promise, and is fenced as if
/// there were no channel. No safety rests on a refusal, since the next daemon here would not remember it.
void PeerTalk::answer(const PeerMessage& request, const View& view, Instant now,
                      std::vector<Effect>& effects) {
    const auto& session = entry_of(view.sessions, request.node).value;
    if (!request.asked_at || !session || session->peer_address.empty() ||
        has_seen_the_end(*session, request) || !membership_.has_lately_missed_store(now))
        return;
    detector_.note_life(request.node, view, now);
    auto message = greeting();
    message.promise = {request.token, *request.asked_at};
    effects.emplace_back(SendToPeer{request.node, session->peer_address, std::move(message)});
}

void PeerTalk::hear(const PeerMessage& message, const View& view, Instant now, std::vector<Effect>& effects) {
    if (settings_.peer_address.empty() || message.node == settings_.node)
        return;
    detector_.hear(message, now);
    // This node may be on no list, or on one that a restore has brought back. It leaves the sender alone.
    if (message.is_vouched_for)
        detector_.note_life(message.node, view, now);
    if (message.promise && message.promise->token == settings_.token && message.promise->asked_at <= now)
        membership_.take_promise(host_of(message.token), message.promise->asked_at, now, effects);
    answer(message, view, now, effects);
}

/// The other members, which could take this node's services. If one of them cannot promise, there are none.
/// A daemon that has parked may be gone, and its successor could not promise before it has read the store.
void PeerTalk::choose_vouchers(const View& view) {
    const auto before = std::exchange(wanted_vouchers_, {});
    without_address_.clear();
    if (settings_.peer_address.empty())
        return;
    for (const auto& [node, session] : view.sessions) {
        if (node == settings_.node || !detector_.liveness(node).is_member || !is_configured(view, node))
            continue;
        if (session.value->peer_address.empty())
            without_address_.push_back(node);
        if (session.value->state == Session::State::open &&
            (before.contains(node) || detector_.is_heard(node)))
            wanted_vouchers_[node] = host_of(session.value->owner);
    }
    if (!without_address_.empty())
        wanted_vouchers_.clear();
}

void PeerTalk::act(const View& view, bool may_ask, Instant now, std::vector<Effect>& effects) {
    wake_ = never;
    if (settings_.peer_address.empty() || !membership_.is_owner())
        return;
    const auto& fence_after = view.configuration.value->deployment.get()->fence_after;
    const auto interval =
        std::min(membership_.beat_interval(), fence_after.value_or(never) / messages_within_fence_after);
    if (now >= sent_at_ + interval) {
        sent_at_ = now;
        auto message = greeting();
        if (may_ask && membership_.needs_promises(now))
            message.asked_at = now;
        message.is_vouched_for = membership_.is_vouched_for(now);
        if (fence_after)
            message.silences = detector_.peer_silences(now);
        for (const auto& [node, session] : view.sessions)
            if (node != settings_.node && !session.value->peer_address.empty() &&
                (session.value->state != Session::State::closed || is_configured(view, node)))
                effects.emplace_back(SendToPeer{node, session.value->peer_address, message});
    }
    wake_ = sent_at_ + interval;
}

PeerStatus PeerTalk::status(Instant now) const {
    PeerStatus status{.store_lost_at = membership_.store_lost_at(now),
                      .runs_on_promises = membership_.runs_on_promises(now),
                      .without_address = without_address_};
    if (membership_.is_owner())
        for (const auto& voucher : membership_.session()->vouchers)
            status.vouchers.push_back(voucher.first);
    for (const auto& voucher : wanted_vouchers_)
        if (detector_.is_unheard_on_channel(voucher.first))
            status.unheard.push_back(voucher.first);
    return status;
}

} // namespace ocfkit::ha
