// No real watchdog is opened. A pseudo-terminal is the device, and this program answers its requests.
#include "ha/daemon/src/host/watchdog.hpp"

#include <ocfkit/base/descriptor.hpp>

#include <cstdarg>
#include <doctest/doctest.h>
#include <fcntl.h>
#include <linux/watchdog.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <vector>

using namespace ocfkit;
using namespace std::chrono_literals;
using doctest::Contains;
using Requests = std::vector<std::string>;

namespace {

struct Driver {
    unsigned options = WDIOF_SETTIMEOUT | WDIOF_MAGICCLOSE | WDIOF_KEEPALIVEPING;
    int shortest = 1;
    int error = 0;
    Requests requests;
} driver;

struct Device {
    Device() {
        driver = {};
        REQUIRE(::unlockpt(terminal.get()) == 0);
        watchdog = ha::find_watchdog(::ptsname(terminal.get()), 4s);
    }

    /// What was written to it, once it is closed.
    std::string last_words() {
        watchdog.reset();
        std::string words;
        for (char letter = 0; ::read(terminal.get(), &letter, 1) == 1;)
            words += letter;
        return words;
    }

    Descriptor terminal{::posix_openpt(O_RDWR | O_NOCTTY)};
    std::unique_ptr<ha::Watchdog> watchdog;
};

} // namespace

extern "C" int ioctl(int /*fd*/, unsigned long request, ...) noexcept {
    std::va_list arguments;
    va_start(arguments, request);
    void* data = va_arg(arguments, void*);
    va_end(arguments);
    if (request == WDIOC_GETSUPPORT) {
        driver.requests.emplace_back("opened");
        static_cast<watchdog_info*>(data)->options = driver.options;
    } else if (request == WDIOC_SETTIMEOUT) {
        auto& seconds = *static_cast<int*>(data);
        driver.requests.push_back("timeout " + std::to_string(seconds));
        seconds = std::max(seconds, driver.shortest);
    } else if (request == WDIOC_KEEPALIVE) {
        driver.requests.emplace_back("feed");
    }
    errno = driver.error;
    return driver.error == 0 ? 0 : -1;
}

TEST_CASE_FIXTURE(Device, "it is opened by the first feed, and told of each new time-out") {
    watchdog->disarm();
    CHECK(driver.requests.empty());
    watchdog->feed(4s);
    watchdog->feed(4s);
    watchdog->feed(2s);
    CHECK(driver.requests == Requests{"opened", "timeout 4", "feed", "feed", "timeout 2", "feed"});
    CHECK(last_words().empty());
}

TEST_CASE_FIXTURE(Device, "disarming is the magic close, and a later feed begins anew") {
    watchdog->feed(4s);
    watchdog->disarm();
    watchdog->feed(4s);
    CHECK(driver.requests == Requests{"opened", "timeout 4", "feed", "opened", "timeout 4", "feed"});
    CHECK(last_words() == "V");
}

TEST_CASE_FIXTURE(Device, "a device that would fire too late is refused") {
    driver.shortest = 5;
    CHECK_THROWS_WITH(watchdog->feed(4s), Contains("cannot fire within 4s, only within 5s"));
    CHECK(driver.requests == Requests{"opened", "timeout 4"});
    CHECK(last_words().empty());
}

TEST_CASE_FIXTURE(Device, "a device that stops when the daemon is killed is refused") {
    driver.options &= ~unsigned{WDIOF_MAGICCLOSE};
    CHECK_THROWS_WITH(watchdog->feed(4s), Contains("lacks the magic close"));
}

TEST_CASE_FIXTURE(Device, "a feed that fails is an error") {
    watchdog->feed(4s);
    driver.error = ENODEV;
    CHECK_THROWS_WITH(watchdog->feed(4s), Contains("cannot be fed: No such device"));
}

TEST_CASE("what is no watchdog is refused at the start") {
    CHECK_THROWS_WITH(ha::find_watchdog(OCFKIT_SOURCE "/absent", 4s), Contains("No such file"));
    CHECK_THROWS_WITH(ha::find_watchdog(OCFKIT_SOURCE "/README.md", 4s),
                      Contains("neither a character device"));
}
