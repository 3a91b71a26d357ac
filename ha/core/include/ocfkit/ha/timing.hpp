#pragma once

#include <ocfkit/base/duration.hpp>

#include <algorithm>

namespace ocfkit::ha {

/// Every time of the protocol follows from `fence_timeout`. docs/explanation/fencing.md says why.
struct Timing {
    Milliseconds fence_timeout{20'000};
    bool is_fed_on_close = false;       ///< Linux feeds a watchdog device once more when its holder dies
    Milliseconds shortest_period{1000}; ///< within which the watchdog can be made to reset the node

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
    /// For how many periods a watchdog can outlast the look at the clock that allowed a feed. A daemon can
    /// stall for one before it feeds, and then die at the end of the next.
    [[nodiscard]] int periods() const { return is_fed_on_close ? 3 : 2; }
    /// One period. A device counts whole seconds.
    [[nodiscard]] Milliseconds watchdog() const {
        return std::max<Milliseconds>(
            std::chrono::floor<std::chrono::seconds>(fence_timeout / (3 + periods())), shortest_period);
    }
    [[nodiscard]] Milliseconds last_feed() const { return fence_timeout - periods() * watchdog(); }
    /// A node keeps to this if `fence_timeout` leaves its watchdog no room.
    [[nodiscard]] Milliseconds shortest() const { return shortest_period * (is_fed_on_close ? 5 : 3); }
    /// How long the master waits after it first saw a heartbeat. Two clocks may differ in rate by 1%.
    [[nodiscard]] Milliseconds surely_down() const { return fence_timeout + fence_timeout / 100; }
};

} // namespace ocfkit::ha
