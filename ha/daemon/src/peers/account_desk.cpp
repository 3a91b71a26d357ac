#include "peers/account_desk.hpp"

#include "host/clock.hpp"

namespace ocfkit::ha {
namespace {

constexpr Milliseconds life_of_ticket{10'000};
constexpr Milliseconds pause_between_editions{200};
constexpr std::size_t most_editions = 16;

} // namespace

void AccountDesk::observe(std::shared_ptr<const Store::Snapshot> records) {
    const std::lock_guard lock(mutex_);
    records_.swap(records);
}

void AccountDesk::follow(const Engine& engine, const PeerStatus& status) {
    std::unique_lock lock(mutex_);
    store_lost_at_ = status.store_lost_at;
    standing_ = {.is_member = engine.is_member(), .runs_on_promises = status.runs_on_promises};
    if (order_ != Order::placed)
        return;
    order_ = Order::taken;
    const auto now = boot_time();
    PeerAccount account{standing(now)};
    lock.unlock();
    account.report = engine.report();
    worker_.post([this, now, due = std::move(account)]() mutable { make_edition(std::move(due), now); });
}

// Under the lock.
PeerStanding AccountDesk::standing(Instant now) const {
    auto found = standing_;
    if (store_lost_at_)
        found.store_lost_for = now - *store_lost_at_;
    return found;
}

void AccountDesk::make_edition(PeerAccount account, Instant now) {
    std::unique_lock lock(mutex_);
    const auto records = records_;
    lock.unlock();
    account.records = *records;
    account.fault = health_.fault();
    auto bytes = encode(account);
    lock.lock();
    while (!editions_.empty() &&
           (editions_.size() >= most_editions || editions_.front().made_at + life_of_ticket < now))
        editions_.pop_front();
    editions_.push_back({now, std::move(bytes)});
    order_ = Order::none;
}

bool AccountDesk::has_expired(const PeerQuery& query) {
    const auto now = boot_time();
    return query.ticket && (*query.ticket > now || *query.ticket < now - life_of_ticket);
}

// A ticket is this daemon's time, and gets the first account that was made after it.
std::optional<PeerReply> AccountDesk::answer(const PeerQuery& query) {
    const auto now = boot_time();
    const std::lock_guard lock(mutex_);
    if (!query.ticket)
        return PeerReply{query.tag, now, standing(now)};
    const auto edition = std::ranges::lower_bound(editions_, *query.ticket, {}, &Edition::made_at);
    if (edition != editions_.end()) {
        const auto& bytes = edition->bytes;
        return PeerReply{
            .tag = query.tag,
            .time = edition->made_at,
            .total = bytes.size(),
            .offset = query.offset,
            .piece = bytes.substr(std::min<std::size_t>(query.offset, bytes.size()), PeerReply::piece_size)};
    }
    if (order_ == Order::none &&
        (editions_.empty() || now >= editions_.back().made_at + pause_between_editions)) {
        order_ = Order::placed;
        inbox_.wake();
    }
    return std::nullopt;
}

} // namespace ocfkit::ha
