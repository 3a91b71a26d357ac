#include <ocfkit/ha/daemon.hpp>

#include "driver.hpp"
#include "startup/stand_down.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/text.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

constexpr int refused = 1;
constexpr int unreadable = 2;

/// Or else the log could be written to the store or the watchdog.
void occupy_standard_descriptors() {
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (::fcntl(standard, F_GETFD) < 0)
            ::open("/dev/null", O_RDWR);
}

int give_up(int status, std::string_view why) {
    write_all(STDERR_FILENO, fmt::format("ocf-ha: {}\n", printable(mask_embedded(why))));
    return status;
}

/// Returns only if it could not start.
int start(const DaemonSettings& settings, const StoreOpener& open, Log& log) {
    try {
        const Validator validator(settings.profile_folders);
        Startup startup(settings, open, validator, log);
        drive(startup);
    } catch (const InputError& error) {
        return give_up(unreadable, error.what());
    } catch (const std::invalid_argument& error) {
        return give_up(unreadable, error.what());
    } catch (const UnusableWatchdog& error) {
        Systemd::notify("STATUS=" + printable(error.what()));
        Systemd::flush(Milliseconds(1000));
        return give_up(Systemd::status_for_lasting_fault(), error.what());
    } catch (const std::runtime_error& error) {
        return give_up(refused, error.what());
    }
}

/// Nothing if no daemon has left a watchdog behind, or one still feeds it.
std::optional<BootRecord> abandoned_record(const DaemonSettings& settings) {
    try {
        if (settings.watchdog.empty() || daemon_runs(settings.store))
            return std::nullopt;
        return BootRecord(settings.store.state_dir.empty() ? default_state_dir() : settings.store.state_dir);
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

} // namespace

int run_daemon(const DaemonSettings& settings, const StoreOpener& open) {
    occupy_standard_descriptors();
    ::mallopt(M_ARENA_MAX, 2);        // each action's thread would keep a heap of its own
    static auto* const log = new Log; // threads run on while a failed start exits
    const int status = start(settings, open, *log);
    if (const auto record = abandoned_record(settings); record && record->earlier())
        stand_down(settings, open, *record->earlier(), *log);
    return status;
}

} // namespace ocfkit::ha
