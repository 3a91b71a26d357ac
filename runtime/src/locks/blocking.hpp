#pragma once

// The kernel can wake us when a lock is dropped or a process ends, but its calls for locks take no deadline
// and end early only on a signal, for which a library may install no handler. So the call is made on a thread
// of its own, which is cancelled if we stop waiting.

#include <chrono>
#include <functional>
#include <stop_token>

namespace ocfkit::runtime {

/// Returns once `call` has, or at the deadline, or on a stop request. `call` may be cut short at any point,
/// so it must make one system call and own nothing. Throws std::system_error if no thread can be had.
void block_in(const std::function<void()>& call, std::chrono::steady_clock::time_point deadline,
              const std::stop_token& stop);

} // namespace ocfkit::runtime
