#pragma once

#include <ocfkit/base/duration.hpp>

#include <vector>

namespace ocfkit::ha {

struct ProgramEnd {
    std::string fault;  ///< empty only if it exited with 0
    std::string output; ///< both streams, up to 1 MiB
};

/// Runs a program that is no OCF agent, in a process group of its own, which is killed at the time-out. A
/// name without a slash is looked up in PATH.
ProgramEnd run_program(std::vector<std::string> words, std::string_view input, Milliseconds timeout);

/// The last line that is not blank, cut to a length that suits a log.
std::string last_line_of(std::string_view output);

} // namespace ocfkit::ha
