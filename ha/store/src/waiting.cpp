#include "waiting.hpp"

#include <ocfkit/ha/store.hpp>

#include <algorithm>
#include <cerrno>
#include <sys/eventfd.h>

namespace ocfkit::ha {
namespace {

/// In milliseconds it still fits the int that poll takes.
constexpr Milliseconds longest_timeout = std::chrono::days(24);

} // namespace

Deadline::Deadline(Milliseconds timeout)
    : timeout_(std::clamp(timeout, Milliseconds(0), longest_timeout)),
      end_(std::chrono::steady_clock::now() + timeout_) {}

Milliseconds Deadline::left() const {
    return std::max(std::chrono::ceil<Milliseconds>(end_ - std::chrono::steady_clock::now()),
                    Milliseconds(0));
}

Interruption::Interruption() : event_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (!event_)
        throw StoreError("cannot open the store: " + error_text(errno));
}

void Interruption::raise() {
    ::eventfd_write(event_.get(), 1);
}

bool Interruption::take() {
    eventfd_t count = 0;
    return ::eventfd_read(event_.get(), &count) == 0;
}

} // namespace ocfkit::ha
