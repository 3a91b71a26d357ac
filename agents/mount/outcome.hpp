#pragma once

#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace ocfkit::mount {

using Clock = std::chrono::steady_clock;

enum class Code : std::uint8_t {
    success = 0,
    failed = 1,
    bad_arguments = 2,
    unimplemented = 3,
    not_permitted = 4,
    not_installed = 5,
    misconfigured = 6,
    not_running = 7
};

/// Ends the action. `what()` is the exit reason.
class Failure : public std::runtime_error {
public:
    Failure(Code ocf_code, const std::string& reason) : std::runtime_error(reason), code(ocf_code) {}

    Code code;
};

/// Throws a Failure for an errno value.
[[noreturn]] void fail_with(int error, const std::string& what);

/// Writes a line to standard error, which Pacemaker logs.
void say(const std::string& line);

} // namespace ocfkit::mount
