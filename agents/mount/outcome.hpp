#pragma once

#include <ocfkit/schema/ocf.hpp>

#include <chrono>
#include <stdexcept>
#include <string>

namespace ocfkit::mount {

using Clock = std::chrono::steady_clock;
using schema::OcfCode;

/// Ends the action. `what()` is the exit reason.
class Failure : public std::runtime_error {
public:
    Failure(OcfCode ocf_code, const std::string& reason) : std::runtime_error(reason), code(ocf_code) {}

    OcfCode code;
};

/// Throws a Failure for an errno value.
[[noreturn]] void fail_with(int error, const std::string& what);

/// Writes a line to standard error, which Pacemaker logs.
void say(const std::string& line);

} // namespace ocfkit::mount
