// No real watchdog is opened. A pseudo-terminal is the device, this program answers its requests, and a
// folder stands for sysfs.
#include "ha/daemon/src/host/watchdog_device.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/ha/timing.hpp>

#include <cstdarg>
#include <doctest/doctest.h>
#include <fcntl.h>
#include <filesystem>
#include <linux/watchdog.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <unistd.h>
#include <vector>

using namespace ocfkit;
using namespace std::chrono_literals;
using doctest::Contains;
using Requests = std::vector<std::string>;

namespace {

struct Driver {
    std::string identity = "Software Watchdog";
    unsigned options = WDIOF_SETTIMEOUT | WDIOF_MAGICCLOSE | WDIOF_KEEPALIVEPING;
    int least = 1; ///< it refuses a time-out outside these
    int most = 600;
    int step = 1; ///< it rounds up to this
    int timeout = 60;
    int error = 0;
    Requests requests;
} driver;

struct Device {
    Device() {
        driver = {};
        REQUIRE(::mkdtemp(folder.data()) != nullptr);
        REQUIRE(::unlockpt(terminal.get()) == 0);
        restart();
    }
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device() { std::filesystem::remove_all(folder); }

    void restart() {
        watchdog = std::make_unique<ha::DeviceWatchdog>(::ptsname(terminal.get()), makedev(10, 130), folder);
        driver.requests.clear();
    }

    void tell(const std::string& name, const std::string& value,
              const char* place = "/class/watchdog/watchdog0/") {
        std::filesystem::create_directories(folder + place);
        replace_file(folder + place + name, value + "\n", {.is_durable = false});
    }

    void examine() const { watchdog->examine({folder + "/notes", "watchdog", false}); }

    /// What was written to it since the last call, once it is closed.
    std::string last_words() {
        watchdog.reset();
        std::string words;
        for (char letter = 0; ::read(terminal.get(), &letter, 1) == 1;)
            words += letter;
        return words;
    }

    std::string folder = "/tmp/ocfkit-test-XXXXXX";
    Descriptor terminal{::posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK)};
    std::unique_ptr<ha::Watchdog> watchdog;
};

bool set_timeout(int& seconds) {
    driver.requests.push_back("timeout " + std::to_string(seconds));
    if (seconds < driver.least || seconds > driver.most)
        return false;
    driver.timeout = seconds = (seconds + driver.step - 1) / driver.step * driver.step;
    return true;
}

} // namespace

extern "C" int ioctl(int /*fd*/, unsigned long request, ...) noexcept {
    std::va_list arguments;
    va_start(arguments, request);
    void* data = va_arg(arguments, void*);
    va_end(arguments);
    errno = driver.error;
    if (request == WDIOC_GETSUPPORT) {
        driver.requests.emplace_back("opened");
        auto* info = static_cast<watchdog_info*>(data);
        info->options = driver.options;
        std::ranges::copy(driver.identity, std::begin(info->identity));
    } else if (request == WDIOC_GETTIMEOUT) {
        *static_cast<int*>(data) = driver.timeout;
    } else if (request == WDIOC_SETTIMEOUT && !set_timeout(*static_cast<int*>(data))) {
        errno = EINVAL;
    } else if (request == WDIOC_KEEPALIVE) {
        driver.requests.emplace_back("feed");
    }
    return errno == 0 ? 0 : -1;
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

TEST_CASE_FIXTURE(Device, "a device that is off is tried, and left as it was") {
    examine();
    CHECK(driver.requests == Requests{"opened", "timeout 1", "timeout 60"});
    CHECK(watchdog->shortest_period() == 1s);
    CHECK_FALSE(watchdog->may_be_armed());
    CHECK(last_words() == "V");
}

TEST_CASE_FIXTURE(Device, "a device that is of no use is refused, and disarmed, at every start") {
    std::string phrase;
    SUBCASE("it stops when the daemon is killed") {
        driver.options &= ~unsigned{WDIOF_MAGICCLOSE};
        phrase = "lacks the magic close";
    }
    SUBCASE("its time-out is fixed") {
        driver.most = 0;
        phrase = "accepts no time-out";
    }
    SUBCASE("it does not answer") {
        driver.error = ENOTTY;
        phrase = "does not answer as a watchdog";
    }
    for (int start = 0; start < 2; ++start, restart()) {
        CHECK_THROWS_WITH_AS(examine(), Contains(phrase.c_str()), ha::UnusableWatchdog);
        CHECK(last_words() == "V");
    }
}

TEST_CASE_FIXTURE(Device, "a first feed that fails disarms it too") {
    examine();
    driver.error = EIO;
    CHECK_THROWS(watchdog->feed(3s));
    CHECK_FALSE(watchdog->may_be_armed());
    CHECK(last_words() == "VV");
}

TEST_CASE_FIXTURE(Device, "a device that services may rely on is neither tried nor disarmed") {
    driver.least = 2;
    SUBCASE("sysfs says that it is armed") {
        tell("state", "active");
        tell("min_timeout", "2");
    }
    SUBCASE("sysfs says nothing, and an earlier daemon has used it") {
        examine();
        watchdog->feed(3s);
        CHECK(last_words() == "V");
        restart();
    }
    examine();
    CHECK(driver.requests.empty());
    CHECK(watchdog->shortest_period() == 2s);
    driver.error = EIO;
    CHECK_THROWS(watchdog->feed(3s));
    CHECK(watchdog->may_be_armed());
    CHECK(last_words().empty());
}

TEST_CASE_FIXTURE(Device, "a later feed that fails leaves it armed") {
    examine();
    watchdog->feed(4s);
    driver.error = ENODEV;
    CHECK_THROWS_WITH(watchdog->feed(4s), Contains("cannot be fed: No such device"));
    CHECK(last_words() == "V");
}

TEST_CASE_FIXTURE(Device, "a device with nowayout is not tried") {
    tell("state", "inactive");
    tell("nowayout", "1");
    examine();
    CHECK(driver.requests.empty());
    CHECK(watchdog->caveat().value_or("").find("nowayout") != std::string::npos);
}

TEST_CASE_FIXTURE(Device, "the program that holds a device is named, and the device is not opened") {
    tell("state", "active");
    const Descriptor held(::open(::ptsname(terminal.get()), O_WRONLY | O_NOCTTY));
    REQUIRE(held);
    // The search is cut short on a slow machine.
    const auto refusal = [this]() -> std::string {
        for (int look = 0; look < 100; ++look)
            try {
                restart();
            } catch (const ha::UnusableWatchdog& error) {
                return error.what();
            }
        return "";
    }();
    CHECK(doctest::String(refusal.c_str()) ==
          Contains(("held by watchdog_test (process " + std::to_string(::getpid())).c_str()));
    CHECK(doctest::String(refusal.c_str()) == Contains("RuntimeWatchdogSec=off"));
    CHECK(driver.requests.empty());
}

TEST_CASE_FIXTURE(Device, "ipmi_watchdog reports no option, and is used unless it would do nothing") {
    driver.identity = "IPMI";
    driver.options = 0;
    examine();
    watchdog->feed(3s);
    CHECK(driver.timeout == 3);
    tell("action", "none", "/module/ipmi_watchdog/parameters/");
    CHECK_THROWS_WITH(restart(), Contains("would not reset this node"));
}

TEST_CASE_FIXTURE(Device, "iTCO_wdt resets the node in time even at its second expiry") {
    driver.identity = "iTCO_wdt";
    for (const int least : {3, 4, 5}) { // by the chipset's version
        driver.least = least;
        tell("state", "inactive");
        examine();
        CHECK(watchdog->shortest_period() == least * 2s);
        for (const Milliseconds configured : {3s, 5s, 17s, 20s, 45s, 60s, 120s}) {
            ha::Timing timing{configured, true, watchdog->shortest_period()};
            timing.fence_timeout = std::max(configured, timing.shortest());
            watchdog->feed(timing.watchdog());
            CHECK(timing.last_feed() + 3 * driver.timeout * 2s <= timing.fence_timeout);
            CHECK(timing.last_feed() >= timing.fence_timeout * 2 / 5);
        }
        watchdog->disarm();
    }
}

TEST_CASE_FIXTURE(Device, "a device that rounds up, or has a maximum, is set to fire sooner") {
    driver.step = 2;
    driver.most = 76;
    examine();
    CHECK(watchdog->shortest_period() == 2s);
    watchdog->feed(3s);
    CHECK(driver.timeout == 2);
    watchdog->feed(100s);
    CHECK(driver.timeout == 76);
    CHECK_THROWS_WITH(watchdog->feed(600s), Contains("cannot be set to fire after"));
}

TEST_CASE("what is no watchdog is refused at the start") {
    CHECK_THROWS_WITH(ha::find_watchdog(OCFKIT_SOURCE "/absent"), Contains("No such file"));
    CHECK_THROWS_WITH(ha::find_watchdog(OCFKIT_SOURCE "/README.md"), Contains("neither a character device"));
}
