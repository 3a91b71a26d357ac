#pragma once

#include <ocfkit/ha/engine.hpp>

namespace ocfkit::ha {

/// Runs the commands, and waits for them. The finding quotes neither their arguments nor their output, which
/// may hold secrets.
CopyTested run_sync_test(const TestCopy& effect);

} // namespace ocfkit::ha
