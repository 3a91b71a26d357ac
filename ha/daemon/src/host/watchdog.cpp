#include "host/watchdog.hpp"

#include "host/watchdog_device.hpp"

#include <ocfkit/base/descriptor.hpp>

#include <cerrno>
#include <cstddef>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

namespace ocfkit::ha {
namespace {

[[noreturn]] void fail(const std::string& path, std::string_view what) {
    throw std::runtime_error(fmt::format("the watchdog {} {}", path, what));
}

[[noreturn]] void fail_by_errno(const std::string& path, std::string_view what) {
    fail(path, fmt::format("{}: {}", what, error_text(errno)));
}

/// A socket that never blocks. None on an error, with errno set.
Descriptor connect_locally(const std::string& path) {
    sockaddr_un address{.sun_family = AF_UNIX};
    if (path.size() >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return {};
    }
    path.copy(address.sun_path, path.size());
    const auto length = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + path.size());
    Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (socket && ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), length) != 0) {
        const int error = errno;
        socket.reset();
        errno = error;
    }
    return socket;
}

/// False unless all was sent at once, with errno set.
bool send_now(const Descriptor& socket, std::string_view bytes) {
    errno = EAGAIN;
    return ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

class SocketWatchdog final : public Watchdog {
public:
    explicit SocketWatchdog(std::string path) : path_(std::move(path)) {}

    void feed(Milliseconds period) override {
        if (!say(fmt::format("feed {}\n", period.count())))
            fail_by_errno(path_, "cannot be fed");
    }

    void disarm() override {
        if (!say("disarm\n"))
            fail_by_errno(path_, "cannot be disarmed");
    }

private:
    bool say(std::string_view line) {
        if (socket_ && send_now(socket_, line))
            return true;
        if (socket_ && errno == EAGAIN) // it has stopped reading, so its timer cannot be trusted either
            return false;
        socket_ = connect_locally(path_);
        return socket_ && send_now(socket_, line);
    }

    std::string path_;
    Descriptor socket_;
};

} // namespace

std::unique_ptr<Watchdog> find_watchdog(const std::string& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0)
        fail_by_errno(path, "cannot be used");
    if (S_ISSOCK(status.st_mode))
        return std::make_unique<SocketWatchdog>(path);
    if (!S_ISCHR(status.st_mode))
        fail(path, "is neither a character device nor a socket");
    return std::make_unique<DeviceWatchdog>(path, status.st_rdev);
}

} // namespace ocfkit::ha
