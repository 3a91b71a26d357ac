#include "host/watchdog.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/files.hpp>
#include <ocfkit/base/text.hpp>

#include <cerrno>
#include <cstddef>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/watchdog.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/un.h>
#include <unistd.h>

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

    void feed(Milliseconds timeout) override {
        if (!say(fmt::format("feed {}\n", timeout.count())))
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

class DeviceWatchdog final : public Watchdog {
public:
    DeviceWatchdog(std::string path, dev_t number, Milliseconds timeout)
        : path_(std::move(path)),
          // /dev/watchdog is an older name for the first one.
          facts_(number == makedev(10, 130)
                     ? "/sys/class/watchdog/watchdog0/"
                     : fmt::format("/sys/dev/char/{}:{}/", major(number), minor(number))) {
        if (::access(path_.c_str(), W_OK) != 0)
            fail_by_errno(path_, "cannot be used");
        if (const auto least = fact("min_timeout"); std::chrono::seconds(least) > timeout)
            fail_as_too_slow(least, timeout);
    }

    void feed(Milliseconds timeout) override {
        if (!device_)
            open();
        if (timeout != timeout_)
            set_timeout(timeout);
        if (::ioctl(device_.get(), WDIOC_KEEPALIVE, nullptr) != 0)
            fail_by_errno(path_, "cannot be fed");
    }

    void disarm() override {
        if (device_ && !write_all(device_.get(), "V"))
            fail_by_errno(path_, "cannot be disarmed");
        device_.reset();
        timeout_ = {};
    }

    [[nodiscard]] bool is_fed_on_close() const override { return true; }

    [[nodiscard]] std::optional<std::string> caveat() const override {
        if (fact("nowayout") == 0)
            return std::nullopt;
        return fmt::format("the watchdog {} has nowayout set, so it cannot be disarmed: "
                           "this node is reset whenever the daemon ends or loses the store",
                           path_);
    }

private:
    /// 0 if the kernel does not tell.
    [[nodiscard]] std::int64_t fact(const char* name) const {
        return parse_integer(trim(first_bytes(facts_ + name, 32))).value_or(0);
    }

    [[noreturn]] void fail_as_too_slow(std::int64_t seconds, Milliseconds wanted) const {
        fail(path_,
             fmt::format("cannot fire within {}, only within {}s. Raise fence_timeout, or use another, "
                         "such as softdog",
                         format_duration(wanted), seconds));
    }

    void open() {
        device_.reset(::open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK));
        if (!device_)
            fail_by_errno(path_, errno == EBUSY ? "is held by another program" : "cannot be opened");
        watchdog_info info{};
        if (::ioctl(device_.get(), WDIOC_GETSUPPORT, &info) != 0)
            fail_by_errno(path_, "does not answer as a watchdog");
        if ((info.options & WDIOF_MAGICCLOSE) == 0)
            fail(path_,
                 "lacks the magic close, so it would stop when the daemon is killed. Use another, such "
                 "as softdog");
    }

    void set_timeout(Milliseconds timeout) {
        auto seconds = static_cast<int>(std::chrono::floor<std::chrono::seconds>(timeout).count());
        if (::ioctl(device_.get(), WDIOC_SETTIMEOUT, &seconds) != 0)
            fail_by_errno(path_, "refuses a time-out of " + format_duration(timeout));
        if (std::chrono::seconds(seconds) > timeout) // the driver answers with what it has set
            fail_as_too_slow(seconds, timeout);
        timeout_ = timeout;
    }

    std::string path_;
    std::string facts_;
    Descriptor device_;
    Milliseconds timeout_{0};
};

} // namespace

std::unique_ptr<Watchdog> find_watchdog(const std::string& path, Milliseconds timeout) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0)
        fail_by_errno(path, "cannot be used");
    if (S_ISSOCK(status.st_mode))
        return std::make_unique<SocketWatchdog>(path);
    if (!S_ISCHR(status.st_mode))
        fail(path, "is neither a character device nor a socket");
    return std::make_unique<DeviceWatchdog>(path, status.st_rdev, timeout);
}

} // namespace ocfkit::ha
