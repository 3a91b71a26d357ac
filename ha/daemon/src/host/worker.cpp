#include "host/worker.hpp"

#include <sys/prctl.h>
#include <thread>

namespace ocfkit::ha {

void start_thread(const char* name, std::function<void()> body) {
    std::thread([name, run = std::move(body)] {
        ::prctl(PR_SET_NAME, name);
        run();
    }).detach();
}

Worker::Worker(const char* name) {
    start_thread(name, [this] { work(); });
}

void Worker::post(std::function<void()> job) {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    changed_.notify_all();
}

void Worker::drain(Milliseconds limit) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, limit, [this] { return jobs_.empty() && !is_busy_; });
}

void Worker::work() {
    for (std::unique_lock lock(mutex_);;) {
        changed_.wait(lock, [this] { return !jobs_.empty(); });
        auto job = std::move(jobs_.front());
        jobs_.pop_front();
        is_busy_ = true;
        lock.unlock();
        job();
        job = nullptr;
        lock.lock();
        is_busy_ = false;
        changed_.notify_all();
    }
}

} // namespace ocfkit::ha
