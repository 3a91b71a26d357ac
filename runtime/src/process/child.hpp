#pragma once

#include <ocfkit/base/duration.hpp>
#include <ocfkit/runtime/host.hpp>

#include <stop_token>

namespace ocfkit::runtime {

class PipeKeeper;

inline constexpr int trace_descriptor = 9;

struct Launch {
    std::vector<std::string> command; ///< a program without a slash is looked up in PATH
    std::vector<std::string> environment;
    std::string folder = "/";
    Milliseconds timeout{0};
    int input = -1; ///< its standard input, in place of /dev/null
    bool trace = false;
    int claim = -1; ///< the claim file in which the agent records itself
    PipeKeeper* keeper = nullptr;
    std::stop_token cancel;
    std::stop_token kill;
    std::function<void(Stream, std::string_view)> on_output;
};

struct ChildExit {
    Status status = Status::exited;
    OcfCode code = OcfCode::err_generic; ///< or whatever other number it exited with
    int signal = 0;
    std::string message;
    bool survivors = false; ///< some of its process group outlived SIGKILL
};

/// Runs one agent process to its end. Throws a Refusal if it cannot be started.
ChildExit run_child(const Launch& launch);

} // namespace ocfkit::runtime
