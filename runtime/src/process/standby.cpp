#include "process/standby.hpp"

#include "process/pipe_drain.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <sched.h>
#include <span>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ocfkit::runtime {

Standby::Standby(std::string run_folder, std::vector<int> pipes)
    : run_folder_(std::move(run_folder)), pipes_(std::move(pipes)),
      runner_(static_cast<int>(::syscall(SYS_pidfd_open, ::getpid(), 0))),
      watched_{{runner_.get(), POLLIN, 0}} {
    constexpr std::size_t stack_size = 96U << 10U;
    stack_ = std::make_unique_for_overwrite<char[]>(stack_size); // NOLINT(*-c-arrays)
    std::ranges::sort(pipes_);
    for (const int pipe : pipes_)
        watched_.push_back({pipe, 0, 0}); // so only the end of its last writer is reported
    sigset_t all;
    sigset_t before;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, &before);
    if (runner_)
        pid_ = ::clone(await_death, stack_.get() + stack_size, CLONE_VM | CLONE_FILES | SIGCHLD, this);
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (is_ready()) // before the agent starts, so that a kill of our group cannot take it along
        ::setpgid(pid_, pid_);
}

Standby::~Standby() {
    if (!is_ready())
        return;
    ::kill(pid_, SIGKILL);
    while (::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

// While the runner lives, this shares even its errno. So it makes only bare system calls, which cannot fail
// with every signal blocked.
[[gnu::no_sanitize_address]] int Standby::await_death(void* self) {
    auto* standby = static_cast<Standby*>(self);
    ::syscall(SYS_prctl, PR_SET_NAME, "pipe-keeper");
    const std::span watched(standby->watched_);
    // Once no pipe has a writer it ends unasked, so that the runner need not wait for it to wake and die.
    for (auto open = watched.size() - 1; open > 0;) {
        ::syscall(SYS_ppoll, watched.data(), watched.size(), nullptr, nullptr, 0);
        if (watched.front().revents != 0)
            standby->take_over();
        for (auto& pipe : watched.subspan(1))
            if (pipe.revents != 0) {
                pipe = {-1, 0, 0};
                --open;
            }
    }
    return 0;
}

// The runner may have died inside malloc, so this must not allocate.
void Standby::take_over() {
    unsigned first = STDERR_FILENO + 1; // the claim is among these, and the pipes' write ends may be
    for (const int pipe : pipes_) {
        ::close_range(first, static_cast<unsigned>(pipe) - 1, 0);
        first = static_cast<unsigned>(pipe) + 1;
    }
    ::close_range(first, ~0U, 0);
    detach_helper();
    for (const int pipe : pipes_)
        hand_to_drain(run_folder_.c_str(), pipe);
    ::_exit(0);
}

} // namespace ocfkit::runtime
