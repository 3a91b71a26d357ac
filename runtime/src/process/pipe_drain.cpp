// The drain descends from a threaded process without an exec, so it must not allocate.
#include "process/pipe_drain.hpp"

#include "process/pipe_message.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <span>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/un.h>
#include <unistd.h>

namespace ocfkit::runtime {
namespace {

std::string_view read_into(std::span<char> buffer, const char* path) {
    const auto count = ::read(Descriptor(::open(path, O_RDONLY)).get(), buffer.data(), buffer.size());
    return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

/// A name in the abstract socket namespace, which leaves no file behind. Runners share a drain only within
/// one control group and one set of namespaces. Otherwise the end of one service or container would kill the
/// drain, and with it the daemons of another.
sockaddr_un drain_address(std::string_view run_folder) {
    const std::hash<std::string_view> hash;
    std::array<char, 4096> buffer{};
    auto scope = hash(run_folder) ^ hash(read_into(buffer, "/proc/self/cgroup"));
    for (const char* link : {"/proc/self/ns/pid", "/proc/self/ns/mnt"})
        if (const auto length = ::readlink(link, buffer.data(), buffer.size()); length > 0)
            scope ^= hash({buffer.data(), static_cast<std::size_t>(length)});
    sockaddr_un address{.sun_family = AF_UNIX};
    fmt::format_to(&address.sun_path[1], "ocfkit-drain-{:016x}", scope);
    return address;
}

/// Any user can take or call such a name, and output may hold secrets.
bool is_same_user(const Descriptor& connection) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return ::getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == ::geteuid();
}

/// The runner's command line may hold secrets, and would make `ps` show an action that has long ended.
void replace_command_line(std::string_view title) {
    std::array<char, 2048> buffer{};
    auto rest = read_into(std::span(buffer).first(buffer.size() - 1), "/proc/self/stat");
    rest.remove_prefix(rest.rfind(')') + 1);
    for (int field = 2; field < 48 && !rest.empty(); ++field) // fields 48 and 49 are its bounds
        rest.remove_prefix(std::min(rest.find(' '), rest.size() - 1) + 1);
    char* second = nullptr;
    // NOLINTNEXTLINE(*-stringview-data-usage): the buffer's last byte stays zero
    const auto start = std::strtoul(rest.data(), &second, 10);
    const auto end = std::strtoul(second, nullptr, 10);
    if (start == 0 || end <= start)
        return;
    auto* line = reinterpret_cast<char*>(start); // NOLINT(performance-no-int-to-ptr)
    std::memset(line, 0, end - start);
    title.copy(line, end - start - 1);
}

class Drain {
public:
    explicit Drain(Descriptor listener) : socket_(std::move(listener)) {
        ::getrlimit(RLIMIT_NOFILE, &descriptors_);
        descriptors_.rlim_cur = descriptors_.rlim_max;
        ::setrlimit(RLIMIT_NOFILE, &descriptors_);
        watch(socket_.get());
    }

    void run(Descriptor first_pipe) {
        add(std::move(first_pipe));
        for (epoll_event event{}; pipes_ > 0;) {
            if (::epoll_wait(poller_.get(), &event, 1, -1) == 1)
                event.data.fd == socket_.get() ? accept_pipes() : drop_from(event.data.fd);
            else if (errno != EINTR)
                return;
            if (socket_ && (pipes_ == 0 || pipes_ > descriptors_.rlim_cur / 4))
                stop_accepting();
        }
    }

private:
    bool watch(int fd) {
        epoll_event event{.events = EPOLLIN, .data = {.fd = fd}};
        return ::epoll_ctl(poller_.get(), EPOLL_CTL_ADD, fd, &event) == 0;
    }

    void add(Descriptor pipe) {
        if (watch(pipe.get())) {
            pipe.release();
            ++pipes_;
        }
    }

    void accept_pipes() {
        while (const Descriptor caller{::accept(socket_.get(), nullptr, nullptr)})
            if (is_same_user(caller))
                add(PipeMessage().receive(caller.get()).value_or(Descriptor()));
    }

    /// After the shutdown a sender gets an error and starts another drain, so no pipe is lost in between.
    void stop_accepting() {
        ::shutdown(socket_.get(), SHUT_RD);
        accept_pipes();
        ::epoll_ctl(poller_.get(), EPOLL_CTL_DEL, socket_.get(), nullptr);
        socket_.reset();
    }

    void drop_from(int pipe) {
        const auto count = ::read(pipe, dropped_.data(), dropped_.size());
        if (count > 0 || (count < 0 && errno == EAGAIN))
            return;
        ::epoll_ctl(poller_.get(), EPOLL_CTL_DEL, pipe, nullptr);
        ::close(pipe);
        --pipes_;
    }

    Descriptor poller_{::epoll_create1(0)};
    Descriptor socket_;
    rlimit descriptors_{};
    rlim_t pipes_ = 0;
    std::array<char, 16384> dropped_{};
};

} // namespace

void detach_helper() {
    // None of the program's handlers may run here, and only SIGTERM and SIGKILL end a helper.
    static_cast<void>(::signal(SIGCHLD, SIG_IGN));
    static_cast<void>(::signal(SIGTERM, SIG_DFL));
    sigset_t blocked;
    ::sigfillset(&blocked);
    ::sigdelset(&blocked, SIGTERM);
    ::sigprocmask(SIG_SETMASK, &blocked, nullptr);
    if (const int null = ::open("/dev/null", O_RDWR); null >= 0)
        for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
            ::dup2(null, fd);
    [[maybe_unused]] const int moved = ::chdir("/");
}

void hand_to_drain(const char* run_folder, int pipe) {
    if (pollfd state{pipe, 0, 0}; pipe < 0 || ::poll(&state, 1, 0) != 0) // it has no writer
        return;
    const auto address = drain_address(run_folder);
    const auto* name = reinterpret_cast<const sockaddr*>(&address);
    const auto open_socket = [] { return Descriptor(::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0)); };
    if (const auto sender = open_socket(); sender && ::connect(sender.get(), name, sizeof address) == 0 &&
                                           is_same_user(sender) && PipeMessage().send(sender.get(), pipe))
        return;
    // If the name is taken, this drain serves one pipe alone.
    constexpr int most_callers = 256;
    const auto listener = open_socket();
    const bool listens = listener && ::bind(listener.get(), name, sizeof address) == 0 &&
                         ::listen(listener.get(), most_callers) == 0;
    if (::_Fork() != 0)
        return;
    // It keeps two descriptors, in place of standard input and output, and none of the keeper's others.
    ::dup2(pipe, STDIN_FILENO);
    if (listens)
        ::dup2(listener.get(), STDOUT_FILENO);
    ::close_range(3, ~0U, 0);
    ::setsid();
    ::prctl(PR_SET_NAME, "pipe-drain");
    replace_command_line("pipe-drain");
    Drain(Descriptor(listens ? STDOUT_FILENO : -1)).run(Descriptor(STDIN_FILENO));
    ::_exit(0);
}

} // namespace ocfkit::runtime
