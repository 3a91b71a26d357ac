#pragma once

#include <stdexcept>

namespace ocfkit {

/// A bug of ours. No input, stored record or operator can cause one.
class BrokenInvariant : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

[[noreturn]] void throw_broken_invariant(const char* invariant, const char* file, int line);

} // namespace ocfkit

/// It is on in every build: an engine that has lost an invariant must not act on its next decision. It
/// throws, so that the simulator can report the schedule.
#define OCFKIT_ASSERT(condition, invariant)                                                                  \
    ((condition) ? void() : ::ocfkit::throw_broken_invariant(invariant, __FILE_NAME__, __LINE__))
