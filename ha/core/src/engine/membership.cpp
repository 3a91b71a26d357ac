#include "membership.hpp"

#include <ocfkit/base/assert.hpp>
#include <ocfkit/base/text.hpp>

#include <fmt/core.h>
#include <utility>

namespace ocfkit::ha {

using State = Session::State;

namespace {

// A voucher must find the store missing no later than the node that asks it, whose last heartbeat may be one
// interval older.
constexpr int beats_until_missed = 2;
constexpr int beats_until_asking = 3;
constexpr int beats_within_fence_after = 4;

} // namespace

bool Membership::holds_session() const {
    return is_owner() && !is_closing_ &&
           (session()->state == State::open || session()->state == State::parked);
}

Instant Membership::work_ends() const {
    if (settings_.is_alone)
        return never;
    return renewed_ ? *renewed_ + work_span() : Instant::min();
}

bool Membership::is_in_touch(Instant now) const {
    return holds_session() && now < work_ends();
}

bool Membership::reaches_store(Instant now) const {
    return is_in_touch(now) && (!is_promised_ || (committed_ && now < *committed_ + work_span()));
}

bool Membership::may_lack_store_since(Instant time, Instant now) const {
    return is_in_touch(now) && !session()->vouchers.empty() && committed_ < time;
}

std::optional<Instant> Membership::store_lost_at(Instant now) const {
    const bool is_missed = !settings_.is_alone && committed_ &&
                           now >= std::max(*committed_, paced_at_) + beats_until_missed * beat_interval_;
    return is_missed ? committed_ : std::nullopt;
}

bool Membership::has_lately_missed_store(Instant now) const {
    return store_lost_at(now) || now < returned_ + timing_.grace();
}

bool Membership::needs_promises(Instant now) const {
    return circumstances_.aim != Aim::fail && store_lost_at(now) &&
           may_lack_store_since(now - beats_until_asking * beat_interval_, now);
}

bool Membership::is_vouched_for(Instant now) const {
    return runs_on_promises(now) && renewed_ > now - beats_until_missed * beat_interval_;
}

bool Membership::is_writing() const {
    return flight_ && flight_->writes_session && flight_->precondition == session_.revision;
}

/// A write without an answer may still land, so what was last read is not enough:
///
///  1. The session is parked. The node writes `open`, and the request times out inside etcd's queue.
///  2. The node is asked to park again, reads `parked`, and disarms its watchdog. Its services run on.
///  3. The old write lands. The session now promises a watchdog that is off.
///  4. The node falls silent, and the master waits out the deadline and starts the services a second time.
///
/// `lost_writes_` prevents step 2 until the session's revision has moved, which the old write cannot survive.
bool Membership::is_surely(State state) const {
    return session() != nullptr && session()->state == state && !is_in_doubt() && !is_writing();
}

bool Membership::has_let_go() const {
    return !settings_.is_alone &&
           (is_closing_ || (session() != nullptr && session()->state == State::closed) ||
            (settings_.has_watchdog && !is_armed() && lrm_mode_ == LrmMode::stop_all));
}

bool Membership::must_clear() const {
    return circumstances_.has_fence_request || circumstances_.aim >= Aim::clear ||
           (session() != nullptr && session()->state == State::ended);
}

void Membership::observe(const View& view) {
    const auto& stored = entry_of(view.sessions, settings_.node);
    if (view.revision < session_.revision || stored.revision == session_.revision)
        return;
    if (stored.value && (!session() || stored.value->epoch != session()->epoch))
        claimed_at_ = stored.revision;
    session_ = stored;
    // Every earlier write has an earlier revision as its precondition, so none can land now.
    lost_writes_.clear();
    is_closing_ = false;
}

void Membership::finish(const CommitDone& done, Instant now, std::vector<Effect>& effects) {
    OCFKIT_ASSERT(flight_.has_value(), "an answer on the session's lane is to a commit that is under way");
    const auto flight = *std::exchange(flight_, std::nullopt);
    if (done.outcome != CommitOutcome::committed) {
        if (flight.writes_session && flight.precondition == session_.revision &&
            std::ranges::count(lost_writes_, *flight.session) == 0)
            lost_writes_.push_back(*flight.session);
        next_try_ = next_beat_ = flight.sent + beat_interval_ / (settings_.is_alone ? 1 : 4);
        return;
    }
    if (flight.writes_session && done.revision > session_.revision) {
        if (!session() || flight.session->epoch != session()->epoch)
            claimed_at_ = done.revision;
        session_ = {flight.session, done.revision};
        lost_writes_.clear();
        is_closing_ = false;
    }
    if (store_lost_at(now))
        returned_ = now;
    if (std::exchange(is_promised_, false))
        effects.emplace_back(LogEntry{LogEntry::Level::info, {}, "heartbeats reach the store again"});
    committed_ = flight.sent;
    const auto& session = flight.session;
    if (session && session->owner == settings_.token &&
        (session->state == State::open || session->state == State::parked)) {
        // The time of sending, not of the answer. The master counts from its first sight of this heartbeat,
        // which is after the sending, but may be long before a delayed answer arrives here.
        renewed_ = std::max(renewed_.value_or(flight.sent), flight.sent);
        timing_.fence_timeout = std::min(session->fence_timeout, circumstances_.fence_timeout);
    }
}

/// Only a voucher may find this node down by time, and it waits `fence_timeout` from its last promise, which
/// it made after the request was sent. So the deadline may count from that sending. But promises only
/// prolong:
///
///  1. n1 is cut off, and stops its services. Its voucher n2 finds it down, and starts them.
///  2. n2's daemon restarts, and its store is old or away. n1 reaches it again, and gets a promise.
///  3. If that revived n1, it would start the services that its last view gives it.
void Membership::take_promise(std::string_view host, Instant asked_at, Instant now,
                              std::vector<Effect>& effects) {
    if (!is_in_touch(now))
        return;
    promises_.note(host, asked_at);
    std::vector<const Session*> possible{session()};
    for (const auto& lost : lost_writes_)
        possible.push_back(&lost);
    if (flight_ && is_writing())
        possible.push_back(flight_->session.get());
    const auto covered = promises_.cover(possible);
    if (covered <= renewed_)
        return;
    renewed_ = covered;
    if (!std::exchange(is_promised_, true))
        effects.emplace_back(LogEntry{LogEntry::Level::warning,
                                      {},
                                      "no heartbeat reaches the store. The services run on while all members "
                                      "hear each other, but nothing can fail over"});
}

std::string Membership::why_cut_off() const {
    const auto silent = promises_.silent_since(renewed_.value_or(Instant::min()), *session());
    const auto span = format_duration(timing_.give_up());
    return silent.empty() ? fmt::format("no heartbeat has reached the store for {}", span)
                          : fmt::format("for {}, no heartbeat has reached the store, and no promise has come "
                                        "from {}",
                                        span, enumerate(silent));
}

void Membership::announce(LrmMode lrm_mode, std::vector<Effect>& effects) const {
    const auto log = [&](LogEntry::Level level, std::string text) {
        effects.emplace_back(LogEntry{level, {}, std::move(text)});
    };
    if (lrm_mode == LrmMode::manage && !settings_.is_alone)
        log(LogEntry::Level::info,
            fmt::format("this node is a member, in epoch {}, {} a watchdog", session()->epoch,
                        settings_.has_watchdog ? "with" : "without"));
    if (lrm_mode != LrmMode::stop_all || circumstances_.aim >= Aim::clear)
        return;
    if (must_clear() || !holds_session())
        log(LogEntry::Level::warning, "stopping all services on this node: the master is fencing it");
    else
        log(LogEntry::Level::warning, "stopping all services on this node: " + why_cut_off());
}

/// The LRM may start things only under an open session, an armed watchdog, and a view that is at least as new
/// as the session. The last condition ends this race:
///
///  1. n1 is cut off. Its last view says that `web` belongs on n1.
///  2. The master fences n1, closes its session and starts `web` on n2, all in revision 50.
///  3. n1 returns and opens a new session, in revision 60. The answer arrives before its view has caught up.
///  4. Under the old view n1 would start `web`. A view of revision 60 or later must show `web` on n2.
LrmMode Membership::decide(const Circumstances& circumstances, Instant now, std::vector<Effect>& effects) {
    circumstances_ = circumstances;
    circumstances_.fence_timeout = std::max(circumstances.fence_timeout, timing_.shortest());
    if (!renewed_)
        timing_.fence_timeout = circumstances_.fence_timeout;
    beat_interval_ = std::min(timing_.heartbeat(), Timing{circumstances.fence_timeout}.heartbeat());
    if (circumstances.fence_after && !settings_.peer_address.empty())
        beat_interval_ = std::min(beat_interval_, *circumstances.fence_after / beats_within_fence_after);
    if (next_beat_ > now + beat_interval_)
        next_beat_ = paced_at_ = now;
    // A daemon can stall for any time between deciding to arm the watchdog and doing so. If the same step
    // also started a service, it could do that after the node had been fenced. So the watchdog counts as
    // armed only from the next step, whose `now` was read after the arming.
    if (watchdog_ == Watchdog::arming)
        watchdog_ = Watchdog::armed;
    last_fed_with_ = fed_with_;

    wants_to_run_ =
        (settings_.is_alone || is_in_touch(now)) && !must_clear() && circumstances.aim == Aim::serve;
    const bool is_watched = !settings_.has_watchdog || watchdog_ == Watchdog::armed;
    const bool is_cut_off =
        has_worked_ && !settings_.is_alone && !is_in_touch(now) && !(is_owner() && is_surely(State::parked));
    auto lrm_mode = LrmMode::observe;
    if (wants_to_run_ && (settings_.is_alone || (is_watched && session()->state == State::open &&
                                                 circumstances.view >= claimed_at_)))
        lrm_mode = LrmMode::manage;
    else if (must_clear() || (wants_to_run_ ? lrm_mode_ == LrmMode::stop_all : is_cut_off))
        lrm_mode = LrmMode::stop_all;
    has_worked_ = has_worked_ || wants_to_run_;
    if (lrm_mode != lrm_mode_)
        announce(lrm_mode, effects);
    return lrm_mode_ = lrm_mode;
}

/// Feeding stops at `last_feed`, some periods W before the deadline. In the worst case:
///
///  1. At `last_feed` the daemon reads its clock, and decides to feed.
///  2. It stalls for just under W. After a longer stall the previous feed would have run out.
///  3. It feeds, and hangs. The watchdog fires W later.
///  4. Or it dies just before that, and Linux feeds the device once more as it closes it: a third W.
///
/// So the node is reset by its deadline, unless it has stopped everything and disarmed the watchdog.
void Membership::tend_watchdog(bool is_clear, Instant now, std::vector<Effect>& effects) {
    const bool is_needless =
        (lrm_mode_ == LrmMode::stop_all && is_clear) || (is_owner() && is_surely(State::parked));
    if (!wants_to_run_ && is_needless) {
        // Only the daemon that holds the device can disarm it, and an earlier one may have left it armed.
        if (!is_armed() && !has_released_device_ && lrm_mode_ == LrmMode::stop_all && is_clear) {
            effects.emplace_back(FeedWatchdog{timing_.watchdog()});
            effects.emplace_back(DisarmWatchdog{});
        } else if (is_armed()) {
            effects.emplace_back(DisarmWatchdog{});
            effects.emplace_back(
                LogEntry{LogEntry::Level::info,
                         {},
                         is_clear ? "the watchdog is disarmed: nothing runs on this node"
                                  : "the watchdog is disarmed: the cluster will not fence this node"});
        }
        has_released_device_ = has_released_device_ || is_armed() || is_clear;
        watchdog_ = Watchdog::off;
        return;
    }
    if (!renewed_ || (work_ends() != never && now > *renewed_ + timing_.last_feed()))
        return;
    if (!is_armed() || now >= next_feed_ || fed_with_ != timing_.watchdog()) {
        effects.emplace_back(FeedWatchdog{fed_with_ = timing_.watchdog()});
        next_feed_ = now + fed_with_ / 4;
        if (!is_armed())
            watchdog_ = Watchdog::arming;
    }
    wake_ = std::min(wake_, watchdog_ == Watchdog::arming ? now : next_feed_);
}

/// Nothing if the session is not this daemon's to write, or is to stay as it is.
std::optional<Session> Membership::wanted_session(bool is_clear) const {
    auto next = session() != nullptr ? *session() : Session{};
    const auto aim = circumstances_.aim;
    if (circumstances_.is_name_taken)
        return std::nullopt;
    if (circumstances_.has_fence_request || next.state == State::ended || aim == Aim::leave) {
        if (next.state == State::closed && !is_in_doubt())
            return std::nullopt;
        if (lrm_mode_ == LrmMode::stop_all && is_clear) {
            next.state = State::closed;
            return next;
        }
        return holds_session() ? std::optional(next) : std::nullopt;
    }
    if (aim == Aim::fail)
        return std::nullopt;
    if (!is_owner() || next.state == State::closed) {
        // Services of an earlier daemon may run on. Promise nothing new for them until the watchdog is armed.
        if (next.state == State::closed)
            next = {State::open, next.epoch, {}, true};
        return Session{next.state,
                       next.epoch + 1,
                       settings_.token,
                       next.has_watchdog && settings_.has_watchdog,
                       std::max(next.fence_timeout, circumstances_.fence_timeout),
                       settings_.boot,
                       settings_.peer_address};
    }
    const bool is_watched = watchdog_ == Watchdog::armed && last_fed_with_ == timing_.watchdog();
    if (aim == Aim::park) {
        next.state = State::parked;
    } else if (wants_to_run_ && (is_watched || !settings_.has_watchdog)) {
        next.state = State::open;
        next.has_watchdog = settings_.has_watchdog;
        next.vouchers = *circumstances_.vouchers;
        // A shorter time is promised only after this node has begun to keep it.
        next.fence_timeout = std::max(timing_.fence_timeout, circumstances_.fence_timeout);
    }
    return next;
}

/// A node without a session beats too, so that it can be the master that readmits it. But while the master
/// counts down from its last heartbeat, it keeps still.
bool Membership::may_beat() const {
    if (settings_.is_alone || circumstances_.is_name_taken || circumstances_.aim == Aim::fail ||
        session() == nullptr)
        return false;
    return holds_session() || session()->state == State::closed ||
           (session()->state == State::ended && !session()->has_watchdog);
}

void Membership::tend_session(bool is_clear, Instant now, std::vector<Effect>& effects) {
    if (flight_)
        return;
    const auto wanted = wanted_session(is_clear);
    // After a lost write, only another write proves that it will never land.
    const bool writes = wanted && (session() == nullptr || *wanted != *session() || is_in_doubt());
    if (!writes && !may_beat())
        return;
    if (const auto due = writes ? next_try_ : next_beat_; now < due) {
        wake_ = std::min(wake_, due);
        return;
    }
    OCFKIT_ASSERT(!writes || session() == nullptr || wanted->epoch >= session()->epoch, "epochs never fall");
    OCFKIT_ASSERT(!writes || wanted->state != State::closed || is_clear,
                  "a node closes its session only when nothing runs on it");
    const Key key{Key::Kind::session, settings_.node};
    flight_ = {now, writes ? std::make_shared<const Session>(*wanted) : session_.value, session_.revision,
               writes};
    Transaction transaction{{{key, session_.revision}}, {}};
    if (writes)
        transaction.writes.push_back({key, flight_->session});
    if (!settings_.is_alone)
        transaction.writes.push_back(
            {{Key::Kind::heartbeat, settings_.node},
             std::make_shared<const Heartbeat>(Heartbeat{settings_.token, circumstances_.load})});
    is_closing_ = is_closing_ || (writes && wanted->state == State::closed);
    next_beat_ = now + beat_interval_;
    effects.emplace_back(Commit{Lane::session, std::move(transaction), timing_.request()});
}

void Membership::act(bool is_clear, Instant now, std::vector<Effect>& effects) {
    wake_ = work_ends() > now ? work_ends() : never;
    if (settings_.has_watchdog)
        tend_watchdog(is_clear, now, effects);
    tend_session(is_clear, now, effects);
    if (lrm_mode_ == LrmMode::manage) {
        OCFKIT_ASSERT(!settings_.has_watchdog || is_armed(),
                      "a node manages services only under its watchdog");
        OCFKIT_ASSERT(settings_.is_alone || now < work_ends(),
                      "a node manages services only before its deadline");
    }
}

} // namespace ocfkit::ha
