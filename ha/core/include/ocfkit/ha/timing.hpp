#pragma once

#include <ocfkit/base/duration.hpp>

#include <algorithm>

namespace ocfkit::ha {

/// Every time of the protocol follows from `fence_timeout`. docs/fencing.md says why these are safe.
struct Timing {
    Milliseconds fence_timeout{20'000};

    [[nodiscard]] Milliseconds heartbeat() const { return fence_timeout / 20; }
    /// For one request to the store.
    [[nodiscard]] Milliseconds request() const { return fence_timeout / 10; }
    /// After this silence a node gets no more services, and a master is replaced.
    [[nodiscard]] Milliseconds absent() const { return fence_timeout * 2 / 5; }
    /// A node whose last committed heartbeat was sent this long ago stops its services.
    [[nodiscard]] Milliseconds give_up() const { return fence_timeout * 9 / 20; }
    /// After this silence the master ends a node's epoch.
    [[nodiscard]] Milliseconds overdue() const { return fence_timeout * 3 / 5; }
    /// How long a node that was cut off itself waits before it takes silence for absence.
    [[nodiscard]] Milliseconds grace() const { return fence_timeout / 4; }
    /// The device counts whole seconds.
    [[nodiscard]] Milliseconds watchdog() const {
        return std::max(std::chrono::floor<std::chrono::seconds>(fence_timeout / 5), std::chrono::seconds(1));
    }
    /// A daemon can stall between its look at the clock and its feed, for one whole watchdog period.
    [[nodiscard]] Milliseconds last_feed() const { return fence_timeout - 2 * watchdog(); }
    /// How long the master waits after it first saw a heartbeat. Two clocks may differ in rate by 1%.
    [[nodiscard]] Milliseconds surely_down() const { return fence_timeout + fence_timeout / 100; }
};

} // namespace ocfkit::ha
