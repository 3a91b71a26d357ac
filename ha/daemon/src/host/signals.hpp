#pragma once

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/duration.hpp>

namespace ocfkit::ha {

/// SIGTERM and SIGINT, read from a descriptor. Make it before any thread.
class Signals {
public:
    /// Throws std::runtime_error.
    Signals();

    [[nodiscard]] int descriptor() const { return descriptor_.get(); }
    /// Whether there is one to take, or comes within the time.
    [[nodiscard]] bool await(Milliseconds patience) const;
    /// The next signal, or 0.
    [[nodiscard]] int take() const;

private:
    Descriptor descriptor_;
};

} // namespace ocfkit::ha
