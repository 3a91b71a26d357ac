#include "locks/blocking.hpp"

#include "long_wait.hpp"

#include <atomic>
#include <cerrno>
#include <pthread.h>
#include <semaphore.h>
#include <system_error>

namespace ocfkit::runtime {
namespace {

struct BlockingCall {
    const std::function<void()>* call;
    sem_t wake{};
    std::atomic<bool> has_returned = false;

    static void* run(void* argument) {
        auto* self = static_cast<BlockingCall*>(argument);
        // NOLINTNEXTLINE(cert-pos47-c,concurrency-*): flock is no cancellation point, and nothing is owned
        ::pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, nullptr);
        (*self->call)();
        ::pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, nullptr);
        self->has_returned = true;
        ::sem_post(&self->wake);
        return nullptr;
    }
};

} // namespace

void block_in(const std::function<void()>& call, std::chrono::steady_clock::time_point deadline,
              const std::stop_token& stop) {
    expect_long_wait();
    BlockingCall blocking{&call};
    ::sem_init(&blocking.wake, 0, 0);
    pthread_t thread{};
    if (const int error = ::pthread_create(&thread, nullptr, BlockingCall::run, &blocking); error != 0)
        throw std::system_error(error, std::generic_category(), "cannot wait for a lock");
    const std::stop_callback on_stop(stop, [&] { ::sem_post(&blocking.wake); });
    const auto limit = std::chrono::nanoseconds(deadline.time_since_epoch()).count();
    const timespec until{.tv_sec = limit / std::nano::den, .tv_nsec = limit % std::nano::den};
    while (::sem_clockwait(&blocking.wake, CLOCK_MONOTONIC, &until) != 0 && errno == EINTR) {
    }
    if (!blocking.has_returned)
        ::pthread_cancel(thread);
    ::pthread_join(thread, nullptr);
}

} // namespace ocfkit::runtime
