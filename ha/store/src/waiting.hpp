#pragma once

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/duration.hpp>

namespace ocfkit::ha {

class Deadline {
public:
    explicit Deadline(Milliseconds timeout);

    [[nodiscard]] Milliseconds timeout() const { return timeout_; }
    /// Never negative.
    [[nodiscard]] Milliseconds left() const;
    [[nodiscard]] bool has_passed() const { return left() == Milliseconds(0); }

private:
    Milliseconds timeout_;
    std::chrono::steady_clock::time_point end_;
};

/// A flag that one thread raises, and another polls for.
class Interruption {
public:
    /// Throws StoreError.
    Interruption();

    void raise();
    /// Whether it was raised. It is then lowered.
    bool take();
    [[nodiscard]] int descriptor() const { return event_.get(); }

private:
    Descriptor event_;
};

} // namespace ocfkit::ha
