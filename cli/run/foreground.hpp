#pragma once

#include <ocfkit/runtime/runner.hpp>

#include <csignal>

namespace ocfkit::cli {

/// Blocks the signals that ask us to end, in this thread and those that it starts, and ignores SIGPIPE.
sigset_t block_interrupts();

/// Runs actions one after another, shows their output as it comes, and cancels the current one on SIGINT,
/// SIGTERM or SIGHUP. A process can have only one.
class Foreground {
public:
    explicit Foreground(const Settings& settings);

    /// Starts the thread that takes signals. `run` does so only for an action that lasts, and signals stay
    /// pending until then. Whoever runs several actions must call this first.
    void listen();
    Result run(const Request& request, bool shows_output);
    /// The first signal that asked us to end, if any.
    [[nodiscard]] int interrupt() const;

private:
    struct Watch;

    runtime::Runner runner_;
    std::shared_ptr<Watch> watch_;
    sigset_t interrupts_{};
    bool is_listening_ = false;
};

} // namespace ocfkit::cli
