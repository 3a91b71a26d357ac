#pragma once

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/ha/engine.hpp>

#include <mutex>

namespace ocfkit::ha {

/// Carries events from any thread to the engine's, in order.
class Inbox {
public:
    /// Throws std::runtime_error.
    Inbox();

    void post(Event event);
    /// Brings about a step of the engine without an event.
    void wake();
    /// Returns when there are events, at the deadline, or when `also` can be read.
    void wait(Instant deadline, int also);
    std::vector<Event> take();

private:
    Descriptor wake_up_;
    Descriptor timer_;
    std::mutex mutex_;
    std::vector<Event> events_;
};

} // namespace ocfkit::ha
