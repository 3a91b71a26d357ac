#include "world/store.hpp"

#include <ocfkit/ha/memory_store.hpp>

#include <utility>

namespace ocfkit::ha::sim {

using namespace std::chrono_literals;

const ManagerStatus& Store::manager_status() const {
    static const ManagerStatus empty;
    return view_->manager_status.value ? *view_->manager_status.value : empty;
}

bool Store::commit(const Transaction& transaction) {
    if (!commit_to(view_, transaction))
        return false;
    if (transaction.writes.empty())
        return true;
    for (const auto& write : transaction.writes)
        if (write.key.kind != Key::Kind::heartbeat)
            agenda_.stir();
    for (auto* link : links_)
        link->refresh();
    return true;
}

void Store::set_quorum(bool has_quorum) {
    has_quorum_ = has_quorum;
    for (auto* link : links_) {
        link->release_held();
        link->refresh();
    }
}

const Session* session_written_by(const Commit& commit) {
    for (const auto& write : commit.transaction.writes)
        if (const auto* session = std::get_if<std::shared_ptr<const Session>>(&write.value);
            session != nullptr && commit.lane == Lane::session)
            return session->get();
    return nullptr;
}

Link::Link(Agenda& agenda, Store& store, Random random, Listener listener)
    : agenda_(agenda), store_(store), random_(random), listener_(std::move(listener)) {
    store.attach(*this);
}

void Link::set_state(State state) {
    state_ = state;
    awaited_state_.reset();
    old_view_ = store_.view();
    release_held();
    refresh();
}

void Link::connect() {
    is_connected_ = true;
    refresh();
}

void Link::disconnect() {
    is_connected_ = false;
    ++connection_;
}

Milliseconds Link::latency(Milliseconds timeout) {
    return random_.between(1ms,
                           state_ == State::flaky && random_.chance(30) ? std::max(2 * timeout, 1ms) : 8ms);
}

bool Link::drops() {
    return state_ == State::cut || (state_ == State::flaky && random_.chance(15));
}

void Link::send(Commit commit) {
    if (awaited_state_ && session_written_by(commit) != nullptr)
        set_state(*awaited_state_);
    const auto timeout = commit.timeout;
    Request request{std::move(commit), agenda_.now() + timeout, connection_};
    if (state_ == State::mute || (state_ == State::choked && request.commit.lane == Lane::report) || drops())
        return time_out(request);
    const auto delay = latency(timeout);
    if (delay >= timeout)
        time_out(request);
    agenda_.after(delay, [this, request = std::move(request)] { arrive(request); });
}

void Link::arrive(const Request& request) {
    const auto left = request.deadline - agenda_.now();
    const bool is_held = state_ == State::stalled || !store_.has_quorum();
    if (is_held)
        held_.push_back(request.commit.transaction);
    const bool has_landed = !is_held && store_.commit(request.commit.transaction);
    if (left <= 0ms)
        return; // `send` has seen to its time-out
    const auto delay = latency(request.commit.timeout);
    if (is_held || state_ == State::deaf || drops() || delay > left)
        return time_out(request);
    answer(request, delay,
           {request.commit.lane, has_landed ? CommitOutcome::committed : CommitOutcome::refused,
            has_landed ? store_.view()->revision : 0});
}

void Link::time_out(const Request& request) {
    answer(request, request.deadline - agenda_.now(),
           {request.commit.lane, CommitOutcome::unknown, 0, "the store did not answer in time"});
}

void Link::answer(const Request& request, Milliseconds delay, CommitDone done) {
    agenda_.after(delay, [this, connection = request.connection, done = std::move(done)] {
        if (connection != connection_)
            return;
        listener_(done);
        refresh();
    });
}

void Link::release_held() {
    if (state_ == State::stalled || !store_.has_quorum())
        return;
    for (auto& transaction : std::exchange(held_, {}))
        if (random_.chance(50))
            agenda_.after(random_.between(0ms, 500ms), [this, transaction = std::move(transaction)] {
                if (store_.has_quorum())
                    store_.commit(transaction);
            });
}

void Link::refresh() {
    if (!is_connected_ || std::exchange(is_refreshing_, true))
        return;
    agenda_.after(latency(500ms), [this] {
        is_refreshing_ = false;
        show_view();
    });
}

void Link::show_view() {
    if (!is_connected_ || state_ == State::cut || state_ == State::deaf)
        return;
    if (state_ == State::stalled)
        return listener_(Observed{old_view_});
    if (state_ == State::flaky && random_.chance(30)) {
        listener_(Observed{std::exchange(old_view_, store_.view())});
        return refresh();
    }
    if (store_.has_quorum())
        listener_(Observed{store_.view()});
}

} // namespace ocfkit::ha::sim
