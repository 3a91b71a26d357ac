#pragma once

#include <array>
#include <csignal>
#include <stop_token>
#include <thread>

namespace ocfkit::cli {

/// While it lives, SIGINT, SIGTERM and SIGHUP request a stop, and do not end the process. One that is ignored
/// stays so. There may be one in a process's life.
class Interruption {
public:
    explicit Interruption(const std::stop_source& source);
    ~Interruption();

private:
    std::array<std::pair<int, void (*)(int)>, 3> handlers_{
        {{SIGINT, SIG_DFL}, {SIGTERM, SIG_DFL}, {SIGHUP, SIG_DFL}}};
    std::jthread relay_;
};

} // namespace ocfkit::cli
