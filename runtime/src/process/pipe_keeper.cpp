// The keeper is forked from a threaded process and never calls exec, so it must not allocate.
#include "process/pipe_keeper.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <span>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace ocfkit::runtime {
namespace {

constexpr char hold_order = 'h';
constexpr char drain_order = 'd';
constexpr int orders_fd = 3;

/// One byte and one descriptor.
struct Message {
    explicit Message(char with_order = 0) : order(with_order) {}
    Message(const Message&) = delete;
    Message& operator=(const Message&) = delete;
    ~Message() = default;

    char order;
    iovec payload{&order, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{.msg_iov = &payload,
                  .msg_iovlen = 1,
                  .msg_control = control.data(),
                  .msg_controllen = control.size()};
};

/// Gives the pipe to a `cat`, which lasts as long as its writers do and holds none of our memory.
void hand_to_cat(int pipe) {
    if (pollfd state{pipe, 0, 0}; ::poll(&state, 1, 0) == 0 && ::_Fork() == 0) {
        ::dup2(pipe, STDIN_FILENO);
        ::fcntl(STDIN_FILENO, F_SETFL, 0);
        ::close_range(3, ~0U, 0);
        ::execl("/bin/cat", "cat", nullptr);
        for (std::array<char, 4096> dropped{}; ::read(STDIN_FILENO, dropped.data(), dropped.size()) > 0;) {
        }
        ::_exit(0);
    }
    ::close(pipe);
}

ino_t inode_of(int fd) {
    struct stat status{};
    return ::fstat(fd, &status) == 0 ? status.st_ino : 0;
}

void leave_the_runner(int socket) {
    sigset_t none;
    ::sigemptyset(&none);
    for (int signal = 1; signal < NSIG; ++signal)
        static_cast<void>(::signal(signal, signal == SIGCHLD ? SIG_IGN : SIG_DFL));
    ::setsid();
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    ::prctl(PR_SET_NAME, "pipe-keeper");
    ::dup2(socket, orders_fd);
    ::close_range(orders_fd + 1, ~0U, 0);
    const int null = ::open("/dev/null", O_RDWR);
    for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        ::dup2(null, fd);
    [[maybe_unused]] const int moved = ::chdir("/");
}

/// Pipes are polled for nothing, so only the end of their last writer is reported.
[[noreturn]] void keep(std::span<pollfd> watched) {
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
        Message message;
        if (::recvmsg(orders_fd, &message.header, 0) <= 0)
            break;
        const auto* rights = CMSG_FIRSTHDR(&message.header);
        if (rights == nullptr)
            continue;
        int pipe = -1;
        std::memcpy(&pipe, CMSG_DATA(rights), sizeof pipe);
        if (message.order == drain_order) {
            close_if([inode = inode_of(pipe)](const pollfd& held) { return inode_of(held.fd) == inode; });
            hand_to_cat(pipe);
        } else if (count < watched.size()) {
            watched[count++] = {pipe, 0, 0};
        } else {
            ::close(pipe);
        }
    }
    for (const auto& pipe : watched.subspan(1, count - 1))
        hand_to_cat(pipe.fd);
    ::_exit(0);
}

} // namespace

PipeKeeper::~PipeKeeper() {
    stop();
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
    std::vector<pollfd> watched(most_pipes_ + 1);
    pid_ = ::_Fork();
    if (pid_ == 0) {
        leave_the_runner(keepers_end.get());
        keep(watched);
    }
}

void PipeKeeper::stop() {
    ::shutdown(socket_.get(), SHUT_RDWR);
    socket_.reset();
    while (pid_ > 0 && ::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
    pid_ = -1;
}

// Without a keeper an action still runs, as it does under Pacemaker.
void PipeKeeper::send(char order, int pipe) {
    Message message(order);
    auto* rights = CMSG_FIRSTHDR(&message.header);
    *rights = {.cmsg_len = CMSG_LEN(sizeof pipe), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), &pipe, sizeof pipe);

    const std::lock_guard lock(mutex_);
    if (pid_ > 0 && (::sendmsg(socket_.get(), &message.header, MSG_NOSIGNAL) >= 0 || errno != EPIPE))
        return;
    stop();
    start();
    ::sendmsg(socket_.get(), &message.header, MSG_NOSIGNAL);
}

} // namespace ocfkit::runtime
