#pragma once

#include <ocfkit/ha/records.hpp>

#include <ctime>

namespace ocfkit::ha {

/// CLOCK_BOOTTIME, which runs on while the machine is suspended, as the clocks of the other nodes do.
inline Instant boot_time() {
    timespec now{};
    ::clock_gettime(CLOCK_BOOTTIME, &now);
    return std::chrono::seconds(now.tv_sec) +
           std::chrono::floor<Milliseconds>(std::chrono::nanoseconds(now.tv_nsec));
}

inline timespec timespec_of(Milliseconds time) {
    return {.tv_sec = time.count() / 1000, .tv_nsec = time.count() % 1000 * 1'000'000};
}

} // namespace ocfkit::ha
