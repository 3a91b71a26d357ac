#include "store/store_health.hpp"

#include "host/clock.hpp"

#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

/// A lane that has not tried again for this long has nothing left to write.
constexpr Milliseconds longest_retry{30'000};

} // namespace

void StoreHealth::note_failure(User user, const Problem& problem) {
    const std::lock_guard lock(mutex_);
    const auto now = failing_[user] = boot_time();
    if (fault_.remedy.empty() || !problem.remedy.empty() || now - fault_at_ > longest_retry) {
        fault_ = problem;
        fault_at_ = now;
    }
    if ((remedies_.empty() || !problem.remedy.empty()) && remedies_.insert(problem.remedy).second)
        log_.error(fmt::format("the store cannot be {}: {}{}", user ? "written" : "read", problem.text(),
                               is_alone_ ? ". Services run on, but commands wait until it is mended" : ""));
}

void StoreHealth::note_success(User user) {
    const std::lock_guard lock(mutex_);
    std::erase_if(failing_, [&, now = boot_time()](const auto& failure) {
        return failure.first == user || now - failure.second > longest_retry;
    });
    if (!failing_.empty())
        return;
    fault_ = {};
    if (!std::exchange(remedies_, {}).empty())
        log_.info("the store works again");
}

Problem StoreHealth::fault() {
    const std::lock_guard lock(mutex_);
    return fault_;
}

} // namespace ocfkit::ha
