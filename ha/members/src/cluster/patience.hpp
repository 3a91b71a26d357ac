#pragma once

#include <ocfkit/ha/store.hpp>

#include <thread>

namespace ocfkit::ha::members {

/// Repeats a step until it no longer throws StoreError, or the time is up. etcd refuses a change of its
/// members for 5 s after any of them has connected, and a new member needs time to catch up.
template <class Step>
auto persist(Step step, Milliseconds limit = Milliseconds(60'000)) {
    for (const auto end = std::chrono::steady_clock::now() + limit;;) {
        try {
            return step();
        } catch (const StoreError&) {
            if (std::chrono::steady_clock::now() > end)
                throw;
        }
        std::this_thread::sleep_for(Milliseconds(250));
    }
}

} // namespace ocfkit::ha::members
