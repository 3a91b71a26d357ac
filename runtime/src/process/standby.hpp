#pragma once

#include <ocfkit/base/descriptor.hpp>

#include <memory>
#include <poll.h>
#include <vector>

namespace ocfkit::runtime {

/// Stands in for a pipe keeper that has not been started yet. It is a process that shares our memory and our
/// descriptors, so it needs no fork and no messages. It sleeps until we die, and then hands the pipes to the
/// drain. The OOM killer ends all processes that share memory, which is why it serves only for a short while.
class Standby {
public:
    /// It stands by until this object ends, which must be before the pipes are closed.
    Standby(std::string run_folder, std::vector<int> pipes);
    ~Standby();
    Standby(const Standby&) = delete;
    Standby& operator=(const Standby&) = delete;

    /// False if the process could not be made.
    [[nodiscard]] bool is_ready() const { return pid_ > 0; }

private:
    static int await_death(void* self);
    [[noreturn]] void take_over();

    std::string run_folder_;
    std::vector<int> pipes_;      ///< in ascending order
    Descriptor runner_;           ///< our own pidfd
    std::vector<pollfd> watched_; ///< that, and then the pipes
    int pid_ = -1;
    std::unique_ptr<char[]> stack_; // NOLINT(*-c-arrays): a vector would touch every page
};

} // namespace ocfkit::runtime
