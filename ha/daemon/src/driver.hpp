#pragma once

#include "startup/startup.hpp"

namespace ocfkit::ha {

/// Runs the engine on this thread, and ends the process.
[[noreturn]] void drive(Startup& startup) noexcept;

} // namespace ocfkit::ha
