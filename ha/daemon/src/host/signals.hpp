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
    /// The next signal, or 0 if none comes within the time.
    int take(Milliseconds patience = {});

private:
    Descriptor descriptor_;
};

} // namespace ocfkit::ha
