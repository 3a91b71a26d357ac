#include "host/inbox.hpp"

#include "host/clock.hpp"

#include <array>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>

namespace ocfkit::ha {

Inbox::Inbox()
    : wake_up_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
      timer_(::timerfd_create(CLOCK_BOOTTIME, TFD_CLOEXEC | TFD_NONBLOCK)) {
    if (!wake_up_ || !timer_)
        throw std::runtime_error("cannot make a timer: " + error_text(errno));
}

void Inbox::post(Event event) {
    const std::lock_guard lock(mutex_);
    if (events_.empty())
        ::eventfd_write(wake_up_.get(), 1);
    events_.push_back(std::move(event));
}

void Inbox::wake() {
    ::eventfd_write(wake_up_.get(), 1);
}

void Inbox::wait(Instant deadline, int also) {
    itimerspec due{}; // all zero turns the timer off
    if (deadline != never)
        due.it_value = timespec_of(std::max(deadline, Instant(1)));
    ::timerfd_settime(timer_.get(), TFD_TIMER_ABSTIME, &due, nullptr);
    std::array<pollfd, 3> watched{
        {{wake_up_.get(), POLLIN, 0}, {timer_.get(), POLLIN, 0}, {also, POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), -1);
}

std::vector<Event> Inbox::take() {
    const std::lock_guard lock(mutex_);
    eventfd_t count = 0;
    ::eventfd_read(wake_up_.get(), &count);
    return std::exchange(events_, {});
}

} // namespace ocfkit::ha
