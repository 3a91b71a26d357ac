#include <ocfkit/base/assert.hpp>

#include <fmt/core.h>

namespace ocfkit {

void throw_broken_invariant(const char* invariant, const char* file, int line) {
    throw BrokenInvariant(fmt::format("internal error at {}:{}; this must hold: {}", file, line, invariant));
}

} // namespace ocfkit
