#include "ha/interruption.hpp"

#include <cerrno>
#include <semaphore.h>

namespace ocfkit::cli {
namespace {

/// A signal handler may post to a semaphore, but may not request a stop. So a thread does that for it.
sem_t interrupted;

} // namespace

Interruption::Interruption(const std::stop_source& source) {
    ::sem_init(&interrupted, 0, 0);
    relay_ = std::jthread([stop = source]() mutable {
        while (::sem_wait(&interrupted) != 0 && errno == EINTR) {
        }
        stop.request_stop();
    });
    for (auto& [number, before] : handlers_)
        if ((before = std::signal(number, [](int) { ::sem_post(&interrupted); })) == SIG_IGN)
            static_cast<void>(std::signal(number, SIG_IGN));
}

Interruption::~Interruption() {
    for (const auto& [number, before] : handlers_)
        static_cast<void>(std::signal(number, before));
    ::sem_post(&interrupted); // ends the thread
}

} // namespace ocfkit::cli
