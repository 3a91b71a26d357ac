#include "world/weakened_promises.hpp"

#include "world/world.hpp"

namespace ocfkit::ha::sim {
namespace {

std::shared_ptr<const View> without_vouchers_of_others(const View& view, std::string_view observer) {
    auto forged = std::make_shared<View>(view);
    for (auto& [node, stored] : forged->sessions)
        if (node != observer) {
            auto session = std::make_shared<Session>(*stored.value);
            session->vouchers.clear();
            stored.value = session;
        }
    return forged;
}

} // namespace

const ByName<std::string>& WeakenedPromises::stored_vouchers() const {
    static const ByName<std::string> none;
    const auto& view = node_.host().view;
    const auto* session = view ? entry_of(view->sessions, node_.host().name).value.get() : nullptr;
    return session != nullptr ? session->vouchers : none;
}

Event WeakenedPromises::forged_promise(const std::string& voucher,
                                       const PeerMessage::Promise& promise) const {
    return PeerHeard{{.node = voucher, .token = world_.node(voucher).token(), .promise = promise}};
}

void WeakenedPromises::promise_without_noting(PeerMessage& request) {
    if (!world_.store.has_quorum() || !node_.link().is_sound())
        promises_until_ = world_.agenda.now() + Timing{world_.truth.deployment().fence_timeout}.grace();
    if (request.asked_at && world_.agenda.now() < promises_until_)
        world_.peers.send({request.node,
                           "",
                           {.node = node_.host().name,
                            .token = node_.token(),
                            .promise = {{request.token, *request.asked_at}}}});
    request.asked_at.reset();
    request.is_vouched_for = false;
}

std::vector<Event> WeakenedPromises::on_message(PeerMessage& message) {
    const auto bug = world_.planted_bug();
    std::vector<Event> forged;
    if (bug == PlantedBug::wait_ignores_promises)
        promise_without_noting(message);
    if (bug == PlantedBug::lapsed_lease_revives && !world_.store.has_quorum())
        heard_.insert(message.node);
    if (bug == PlantedBug::promises_are_dropped)
        message.promise.reset();
    if (bug == PlantedBug::lease_from_answer && message.promise)
        message.promise->asked_at = node_.clock();
    if (bug == PlantedBug::one_promise_suffices && message.promise)
        for (const auto& voucher : stored_vouchers())
            forged.push_back(forged_promise(voucher.first, *message.promise));
    return forged;
}

/// A lapsed engine asks for nothing, so any word from all its vouchers passes for a committed heartbeat.
void WeakenedPromises::revive(CommitDone& done) {
    const auto is_heard = [&](const auto& voucher) { return heard_.contains(voucher.first); };
    if (done.lane != Lane::session || done.outcome != CommitOutcome::unknown || stored_vouchers().empty() ||
        !std::ranges::all_of(stored_vouchers(), is_heard))
        return;
    done.outcome = CommitOutcome::committed;
    heard_.clear();
}

std::vector<Event> WeakenedPromises::on_event(Event& event) {
    if (auto* heard = std::get_if<PeerHeard>(&event))
        return on_message(heard->message);
    if (auto* done = std::get_if<CommitDone>(&event);
        done != nullptr && world_.planted_bug() == PlantedBug::lapsed_lease_revives)
        revive(*done);
    if (auto* observed = std::get_if<Observed>(&event);
        observed != nullptr && world_.planted_bug() == PlantedBug::unlisted_node_judges)
        observed->view = without_vouchers_of_others(*observed->view, node_.host().name);
    return {};
}

void WeakenedPromises::on_commit(const Commit& commit) {
    if (const auto* session = session_written_by(commit);
        session != nullptr && world_.planted_bug() == PlantedBug::only_new_list)
        written_vouchers_ = session->vouchers;
}

std::optional<Event> WeakenedPromises::in_place_of(const SendToPeer& sent) {
    const auto bug = world_.planted_bug();
    const bool is_passed_over =
        (bug == PlantedBug::only_old_list && !stored_vouchers().contains(sent.node)) ||
        (bug == PlantedBug::only_new_list && !written_vouchers_.contains(sent.node));
    if (!is_passed_over || !sent.message.asked_at)
        return std::nullopt;
    return forged_promise(sent.node, {sent.message.token, *sent.message.asked_at});
}

} // namespace ocfkit::ha::sim
