#pragma once

#include <functional>

namespace ocfkit::runtime {

/// Set while a Runner works on this thread. See `Cancellation::before_long_wait`.
inline thread_local const std::function<void()>* long_wait_hook = nullptr;

/// Whatever may make an action last more than a few milliseconds calls this first.
inline void expect_long_wait() {
    if (long_wait_hook != nullptr)
        (*long_wait_hook)();
}

} // namespace ocfkit::runtime
