#pragma once

#include <ocfkit/base/descriptor.hpp>

#include <cstdint>
#include <mutex>

namespace ocfkit::runtime {

/// A small helper process that holds the read ends of agents' output pipes. Without a reader, an agent
/// whose runner was killed, or a daemon that it left behind, would die of SIGPIPE at its next write.
/// Files would need no helper, but grow without bound and are emptied by `echo >/dev/stderr`.
class PipeKeeper {
public:
    /// A program that ends after one action would spend a sixth of a short one on forking and ending the
    /// keeper. With `when_needed`, a Standby covers the first milliseconds of each action until a keeper
    /// runs.
    enum class Start : std::uint8_t { at_once, when_needed };

    PipeKeeper(std::string run_folder, std::size_t most_pipes, Start start)
        : run_folder_(std::move(run_folder)), most_pipes_(most_pipes), start_(start) {}
    PipeKeeper(const PipeKeeper&) = delete;
    PipeKeeper& operator=(const PipeKeeper&) = delete;
    ~PipeKeeper();

    [[nodiscard]] const std::string& run_folder() const { return run_folder_; }
    bool is_put_off();
    /// From now on, if this process dies, what is written to the pipe is read and dropped.
    void hold(int pipe);
    /// We have done with the pipe, but someone still writes to it: drop that now.
    void drain(int pipe);

private:
    void send(char order, int pipe);
    void start();
    void stop();

    std::string run_folder_;
    std::size_t most_pipes_;
    Start start_;
    std::mutex mutex_;
    Descriptor socket_;
    int pid_ = -1;
};

} // namespace ocfkit::runtime
