// The keeper is forked from a threaded process and never calls exec, so it must not allocate.
#include "process/pipe_keeper.hpp"

#include "process/pipe_drain.hpp"
#include "process/pipe_message.hpp"

#include <array>
#include <cerrno>
#include <memory>
#include <poll.h>
#include <span>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ocfkit::runtime {
namespace {

constexpr char hold_order = 'h';
constexpr char drain_order = 'd';
constexpr int orders_fd = 3;

ino_t inode_of(int fd) {
    struct stat status{};
    return ::fstat(fd, &status) == 0 ? status.st_ino : 0;
}

void leave_the_runner(int socket) {
    ::prctl(PR_SET_NAME, "pipe-keeper");
    ::dup2(socket, orders_fd);
    ::close_range(orders_fd + 1, ~0U, 0);
    detach_helper();
}

/// Pipes are polled for nothing, so only the end of their last writer is reported.
[[noreturn]] void keep(const char* run_folder, std::span<pollfd> watched) {
    watched[0] = {orders_fd, POLLIN, 0};
    std::size_t count = 1;
    const auto close_if = [&](auto unwanted) {
        for (auto at = count - 1; at > 0; --at)
            if (unwanted(watched[at])) {
                ::close(watched[at].fd);
                watched[at] = watched[--count];
            }
    };
    while (::poll(watched.data(), count, -1) >= 0 || errno == EINTR) {
        close_if([](const pollfd& pipe) { return pipe.revents != 0; });
        if (watched[0].revents == 0)
            continue;
        PipeMessage message;
        auto pipe = message.receive(orders_fd);
        if (!pipe)
            break;
        if (message.order == drain_order) {
            close_if(
                [inode = inode_of(pipe->get())](const pollfd& held) { return inode_of(held.fd) == inode; });
            hand_to_drain(run_folder, pipe->get());
        } else if (*pipe && count < watched.size()) {
            watched[count++] = {pipe->release(), 0, 0};
        }
    }
    for (const auto& pipe : watched.subspan(1, count - 1))
        hand_to_drain(run_folder, pipe.fd);
    ::_exit(0);
}

} // namespace

PipeKeeper::~PipeKeeper() {
    stop();
}

bool PipeKeeper::is_put_off() {
    const std::lock_guard lock(mutex_);
    return start_ == Start::when_needed && pid_ < 0;
}

void PipeKeeper::hold(int pipe) {
    send(hold_order, pipe);
}

void PipeKeeper::drain(int pipe) {
    send(drain_order, pipe);
}

void PipeKeeper::start() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
        return;
    socket_.reset(ends[0]);
    const Descriptor keepers_end(ends[1]);
    const timeval patience{.tv_sec = 1};
    ::setsockopt(socket_.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    // NOLINTNEXTLINE(*-c-arrays): unlike a vector, it leaves the pages untouched that the keeper never needs
    const auto watched = std::make_unique_for_overwrite<pollfd[]>(most_pipes_ + 1);
    pid_ = ::_Fork();
    if (pid_ == 0) {
        leave_the_runner(keepers_end.get());
        keep(run_folder_.c_str(), {watched.get(), most_pipes_ + 1});
    }
    if (pid_ > 0) // at once, so that a kill of our group cannot take it along
        ::setpgid(pid_, pid_);
}

void PipeKeeper::stop() {
    if (!socket_)
        return;
    ::shutdown(socket_.get(), SHUT_RDWR);
    socket_.reset();
    while (pid_ > 0 && ::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
    pid_ = -1;
}

// Without a keeper an action still runs, as it does under Pacemaker.
void PipeKeeper::send(char order, int pipe) {
    const std::lock_guard lock(mutex_);
    if (pid_ > 0 && (PipeMessage().send(socket_.get(), pipe, order) || errno != EPIPE))
        return;
    stop();
    start();
    PipeMessage().send(socket_.get(), pipe, order);
}

} // namespace ocfkit::runtime
