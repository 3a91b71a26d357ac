#include "store/standing_warnings.hpp"

#include "host/worker.hpp"

#include <ocfkit/ha/etcd_checks.hpp>

namespace ocfkit::ha {
namespace {

constexpr Milliseconds time_to_check{2000};
constexpr Milliseconds pause_between_checks{60'000};
constexpr Milliseconds pause_after_failed_check{5000};

std::optional<Problem> check_endpoints(const EtcdSettings& settings, Milliseconds timeout) {
    return settings.endpoints.size() > 1 ? survey_endpoints(settings, timeout).split : std::nullopt;
}

} // namespace

StandingWarnings::StandingWarnings(Parts parts, NodeWarnings own)
    : parts_(std::move(parts)), own_(std::move(own)) {
    start_thread("warnings", [this] { follow(); });
}

void StandingWarnings::follow() {
    publish();
    for (;;) {
        const bool has_checked =
            !parts_.etcd || (run(check_endpoints, split_) && run(check_compaction, compaction_));
        const auto pause = publish() && has_checked ? pause_between_checks : pause_after_failed_check;
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, pause, [this] { return std::exchange(has_news_, false); });
    }
}

void StandingWarnings::show(Topic topic, std::vector<Problem> problems) {
    const std::lock_guard lock(mutex_);
    if (shown_[topic] == problems)
        return;
    shown_[topic] = std::move(problems);
    has_news_ = true;
    changed_.notify_one();
}

// A failure is not logged: those who need the store say so.
bool StandingWarnings::run(Check check, std::optional<Problem>& found) {
    try {
        const auto earlier = std::exchange(found, check(*parts_.etcd, time_to_check));
        if (found && found != earlier)
            parts_.log.warning(found->text());
        else if (earlier && !found)
            parts_.log.info("it is no longer so that " + earlier->why);
        return true;
    } catch (const StoreError&) {
        return false;
    }
}

bool StandingWarnings::publish() {
    auto all = own_;
    for (const auto& problem : {split_, compaction_})
        if (problem)
            all.problems.push_back(*problem);
    {
        const std::lock_guard lock(mutex_);
        for (const auto& [topic, problems] : shown_)
            all.problems.insert(all.problems.end(), problems.begin(), problems.end());
    }
    if (all.problems == published_)
        return true;
    if (parts_.store.commit(encode_warnings(parts_.node, all), time_to_check).outcome !=
        CommitOutcome::committed)
        return false;
    published_ = std::move(all.problems);
    return true;
}

} // namespace ocfkit::ha
