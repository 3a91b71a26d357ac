#pragma once

#include <ocfkit/base/duration.hpp>

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace ocfkit::ha {

/// Starts a thread that is never joined: a disk or an agent may hang, and the process must still be able to
/// end. So what it uses must live until then.
void start_thread(const char* name, std::function<void()> body);

/// A thread that does jobs in the order given. It lives until the process ends.
class Worker {
public:
    explicit Worker(const char* name);

    void post(std::function<void()> job);
    /// Waits until all jobs are done, or the limit has passed.
    void drain(Milliseconds limit);

private:
    [[noreturn]] void work();

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::function<void()>> jobs_;
    bool is_busy_ = false;
};

} // namespace ocfkit::ha
