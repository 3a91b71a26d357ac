// What a driver can do shows only once the device is open, and so armed. A device that turns out to be of no
// use must be disarmed again, or the node would be reset after every boot. But not always:
//
//  1. A daemon is killed. Its services run on, and its session promises the master a watchdog.
//  2. The next daemon opens the device to try it, and disarms it. Then it finds that it is cut off.
//  3. The master waits out the deadline, and starts the services a second time.
//
// Even to open it in step 2 would feed it, and so move the deadline. So a device is tried, or disarmed after
// a fault, only if it was surely off: sysfs says so, or says nothing and no daemon has used it in this boot.
#include "host/watchdog_device.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/source.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/watchdog.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

constexpr int longest_least_timeout = 120;
constexpr Milliseconds time_to_find_holder{200}; ///< an armed watchdog is running out meanwhile

/// Intel's TCO timer raises an interrupt when it first runs out. Its driver allows for the second run only on
/// the oldest chipsets, and QEMU's q35 does need it.
constexpr std::string_view tco_identity = "iTCO_wdt";
/// Four ticks on every chipset. The driver refuses fewer, and reports no minimum.
constexpr int tco_least_timeout = 5;
/// ipmi_watchdog obeys the magic close, but reports no option at all.
constexpr std::string_view ipmi_identity = "IPMI";

std::string word_in(const std::string& file) {
    return std::string(trim(first_bytes(file, 64)));
}

/// It reads only the links, since a look at the files themselves could hang.
bool has_open(const std::string& process, const std::vector<std::string>& paths) {
    const auto folder = "/proc/" + process + "/fd/";
    return std::ranges::any_of(names_in(folder), [&](const std::string& number) {
        std::array<char, 256> target{};
        return ::readlink((folder + number).c_str(), target.data(), target.size() - 1) > 0 &&
               std::ranges::count(paths, std::string_view(target.data())) > 0;
    });
}

} // namespace

DeviceWatchdog::DeviceWatchdog(std::string path, dev_t number, const std::string& sysfs)
    : path_(std::move(path)), facts_(fmt::format("{}/dev/char/{}:{}/", sysfs, major(number), minor(number))) {
    // /dev/watchdog is an older name for the first one. If an old-style driver has it, there is no first one.
    if (number == makedev(10, 130)) {
        facts_ = sysfs + "/class/watchdog/watchdog0/";
        if (!is_folder(facts_))
            ipmi_parameters_ = sysfs + "/module/ipmi_watchdog/parameters/";
    }
    if (::access(path_.c_str(), W_OK) != 0)
        fail("cannot be used");
    if (!ipmi_parameters_.empty() && word_in(ipmi_parameters_ + "action") == "none")
        refuse("would not reset this node. Load ipmi_watchdog with action=reset");
    if (const auto other = fact("state") == "active" ? holder() : ""; !other.empty())
        refuse_as_held(other);
}

std::string DeviceWatchdog::fact(const char* name) const {
    return word_in(facts_ + name);
}

bool DeviceWatchdog::has_no_way_out() const {
    return fact("nowayout") == "1" ||
           (!ipmi_parameters_.empty() && word_in(ipmi_parameters_ + "nowayout") == "Y");
}

std::optional<std::string> DeviceWatchdog::caveat() const {
    if (!has_no_way_out())
        return std::nullopt;
    return fmt::format("the watchdog {} has nowayout set, so it cannot be disarmed: "
                       "this node is reset whenever the daemon ends or loses the store",
                       path_);
}

void DeviceWatchdog::refuse(std::string_view what) const {
    throw UnusableWatchdog(fmt::format("the watchdog {} {}", path_, what));
}

void DeviceWatchdog::refuse_as_held(const std::string& holder) const {
    refuse(fmt::format("is held by {}. If that is systemd, set RuntimeWatchdogSec=off in "
                       "/etc/systemd/system.conf and run 'systemctl daemon-reexec'. Otherwise stop that "
                       "program, or give --watchdog another device",
                       holder.empty() ? "another program" : holder));
}

void DeviceWatchdog::fail(std::string_view what) const {
    throw std::runtime_error(fmt::format("the watchdog {} {}: {}", path_, what, error_text(errno)));
}

std::string DeviceWatchdog::holder() const {
    std::vector paths{real_path(path_)};
    if (real_path(facts_).ends_with("/watchdog0"))
        paths.insert(paths.end(), {"/dev/watchdog", "/dev/watchdog0"});
    const auto give_up = std::chrono::steady_clock::now() + time_to_find_holder;
    for (const auto& process : names_in("/proc")) { // process 1 comes first
        if (parse_integer(process) && has_open(process, paths))
            return fmt::format("{} (process {})", printable(word_in("/proc/" + process + "/comm")), process);
        if (std::chrono::steady_clock::now() >= give_up)
            break;
    }
    return "";
}

/// Nothing if no daemon has used a device in this boot. Notes that cannot be read say that one has.
std::optional<Milliseconds> DeviceWatchdog::noted_period(const StateFile& notes) const {
    try {
        const auto fields = notes.read(3);
        if (!fields || fields->empty() || fields->at(0) != boot_id())
            return std::nullopt;
        if (const auto period = parse_integer(fields->at(2)); fields->at(1) == facts_ && period > 0)
            return Milliseconds(*period);
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): the guess below serves
    }
    return likely_period();
}

Milliseconds DeviceWatchdog::likely_period() const {
    if (fact("identity") == tco_identity)
        return std::chrono::seconds(2 * tco_least_timeout);
    return std::chrono::seconds(std::max<std::int64_t>(parse_integer(fact("min_timeout")).value_or(1), 1));
}

void DeviceWatchdog::examine(const StateFile& notes) {
    const auto state = fact("state");
    const auto noted = noted_period(notes);
    is_off_ = state.empty() ? !noted : state == "inactive";
    if (is_off_ && !has_no_way_out())
        try_out();
    else
        shortest_period_ = noted.value_or(likely_period());
    try {
        notes.write({boot_id(), facts_, std::to_string(shortest_period_.count())});
    } catch (const InputError& error) {
        if (state.empty() && !noted)
            throw std::runtime_error(fmt::format(
                "the next daemon could not tell whether the watchdog {} is armed: {}", path_, error.what()));
    }
}

void DeviceWatchdog::try_out() {
    try {
        open();
        int before = 0;
        ::ioctl(device_.get(), WDIOC_GETTIMEOUT, &before);
        std::optional<int> least;
        for (int seconds = 1; !least && seconds <= longest_least_timeout; ++seconds)
            least = ask_for(seconds);
        if (!least)
            refuse(fmt::format("accepts no time-out: {}. Use another, such as softdog", error_text(errno)));
        if (before > 0)
            static_cast<void>(ask_for(before));
        shortest_period_ = std::chrono::seconds(std::max(*least, 1) * expiries_);
    } catch (const std::runtime_error&) {
        back_out();
        throw;
    }
    disarm();
}

void DeviceWatchdog::open() {
    device_.reset(::open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK));
    if (!device_ && errno == EBUSY)
        refuse_as_held(holder());
    if (!device_)
        fail("cannot be opened");
    std::array<char, sizeof(watchdog_info::identity) + 1> identity{};
    watchdog_info info{};
    if (::ioctl(device_.get(), WDIOC_GETSUPPORT, &info) != 0)
        refuse("does not answer as a watchdog: " + error_text(errno));
    std::ranges::copy(info.identity, identity.begin());
    expiries_ = identity.data() == tco_identity ? 2 : 1;
    if ((info.options & WDIOF_MAGICCLOSE) == 0 && identity.data() != ipmi_identity && !has_no_way_out())
        refuse("lacks the magic close, so it would stop when the daemon is killed. Use another, such as "
               "softdog");
}

/// After a failed set-up.
void DeviceWatchdog::back_out() {
    if (device_ && is_off_)
        is_off_ = write_all(device_.get(), "V") && !has_no_way_out();
    device_.reset();
}

/// The time-out that the driver has set, which it may have rounded.
std::optional<int> DeviceWatchdog::ask_for(int seconds) {
    if (::ioctl(device_.get(), WDIOC_SETTIMEOUT, &seconds) != 0)
        return std::nullopt;
    return seconds;
}

/// A driver may round up, or have a maximum. One that fires sooner is as safe, if the feeds still come in
/// time.
void DeviceWatchdog::set_period(Milliseconds period) {
    const auto most = static_cast<int>(std::chrono::floor<std::chrono::seconds>(period).count()) / expiries_;
    for (int seconds = most; std::chrono::seconds(seconds) > period / 4; --seconds)
        if (const auto set = ask_for(seconds);
            set && *set <= most && std::chrono::seconds(*set) > period / 4) {
            period_ = period;
            return;
        }
    refuse(
        fmt::format("cannot be set to fire after {}. Change fence_timeout, or use another, such as softdog",
                    format_duration(period)));
}

void DeviceWatchdog::feed(Milliseconds period) {
    try {
        if (!device_)
            open();
        if (period != period_)
            set_period(period);
        if (::ioctl(device_.get(), WDIOC_KEEPALIVE, nullptr) != 0)
            fail("cannot be fed");
    } catch (const std::runtime_error&) {
        if (is_off_)
            back_out();
        throw;
    }
    is_off_ = false;
}

void DeviceWatchdog::disarm() {
    if (!device_)
        return;
    if (!write_all(device_.get(), "V"))
        fail("cannot be disarmed");
    device_.reset();
    period_ = {};
    is_off_ = true;
}

} // namespace ocfkit::ha
