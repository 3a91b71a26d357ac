#include "host/systemd.hpp"

#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <system_error>
#include <systemd/sd-bus.h>
#include <systemd/sd-daemon.h>
#include <thread>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

using Microseconds = std::chrono::duration<std::uint64_t, std::micro>;

constexpr std::chrono::seconds first_time_to_answer{5};
constexpr std::chrono::seconds longest_time_to_answer{600};
constexpr int most_failed_calls = 10;
constexpr Milliseconds pause_after_failed_call{200};
constexpr std::chrono::seconds pause_between_extensions{5};

using Bus = std::unique_ptr<sd_bus, decltype(&::sd_bus_close_unref)>;
using Message = std::unique_ptr<sd_bus_message, decltype(&::sd_bus_message_unref)>;

int checked(int result) {
    if (result < 0)
        throw std::system_error(-result, std::generic_category());
    return result;
}

/// Root talks to systemd directly if it can, as systemctl does, since a shutdown may have stopped the system
/// bus.
Bus open_bus() {
    sd_bus* opened = nullptr;
    if (::geteuid() == 0) {
        checked(::sd_bus_new(&opened));
        Bus direct(opened, ::sd_bus_close_unref);
        checked(::sd_bus_set_address(opened, "unix:path=/run/systemd/private"));
        if (::sd_bus_start(opened) >= 0)
            return direct;
    }
    checked(::sd_bus_open_system(&opened));
    return {opened, ::sd_bus_close_unref};
}

Bus connect_to_systemd(Microseconds patience) {
    auto bus = open_bus();
    auto* opened = bus.get();
    // A call's time-out does not cover the handshake, for which sd-bus would wait 90 s.
    while (checked(::sd_bus_is_ready(opened)) == 0)
        if (checked(::sd_bus_process(opened, nullptr)) == 0 &&
            checked(::sd_bus_wait(opened, patience.count())) == 0)
            checked(-ETIMEDOUT);
    checked(::sd_bus_set_method_call_timeout(opened, patience.count()));
    return bus;
}

std::optional<ExitRequested::Kind> shutdown_among_jobs(const Bus& bus) {
    sd_bus_message* jobs = nullptr;
    checked(::sd_bus_call_method(bus.get(), "org.freedesktop.systemd1", "/org/freedesktop/systemd1",
                                 "org.freedesktop.systemd1.Manager", "ListJobs", nullptr, &jobs, ""));
    const Message owned(jobs, ::sd_bus_message_unref);
    checked(::sd_bus_message_enter_container(jobs, SD_BUS_TYPE_ARRAY, "(usssoo)"));
    std::optional<ExitRequested::Kind> kind;
    const char* unit = nullptr;
    const char* type = nullptr;
    while (checked(::sd_bus_message_read(jobs, "(usssoo)", nullptr, &unit, &type, nullptr, nullptr,
                                         nullptr)) > 0) {
        if (std::string_view(type) != "start")
            continue;
        if (is_one_of(unit, "reboot.target kexec.target soft-reboot.target"))
            return ExitRequested::Kind::reboot;
        if (is_one_of(unit, "shutdown.target poweroff.target halt.target"))
            kind = ExitRequested::Kind::power_off;
    }
    return kind;
}

} // namespace

Systemd::Systemd() {
    for (const char* name : {"JOURNAL_STREAM", "WATCHDOG_USEC", "WATCHDOG_PID"})
        ::unsetenv(name);
}

bool Systemd::runs_us() {
    return environment_variable("INVOCATION_ID").has_value();
}

// sd_notify waits while systemd's queue is full, and the engine's thread must never wait.
Worker& Systemd::notifier() {
    static auto* const worker = new Worker("notify"); // its thread runs on while a failed start exits
    return *worker;
}

void Systemd::notify(std::string lines) {
    notifier().post([message = std::move(lines)] { ::sd_notify(0, message.c_str()); });
}

void Systemd::extend_start() {
    static std::chrono::steady_clock::time_point next;
    if (const auto now = std::chrono::steady_clock::now(); now >= next) {
        next = now + pause_between_extensions;
        notify("EXTEND_TIMEOUT_USEC=90000000");
    }
}

// To guess would be wrong either way: a restart would stop the services, and a power-off would leave them
// frozen. The system waits for the daemon, and the engine carries on meanwhile, so waiting costs nothing.
std::optional<ExitRequested::Kind> Systemd::shutdown_under_way(const std::function<void()>& on_delay) {
    if (!runs_us())
        return std::nullopt;
    auto patience = first_time_to_answer;
    for (int failures = 0;;) {
        try {
            return shutdown_among_jobs(connect_to_systemd(patience));
        } catch (const std::system_error& error) {
            if (error.code() == std::errc::timed_out) {
                if (patience == first_time_to_answer)
                    on_delay();
                patience = std::min(patience * 4, longest_time_to_answer);
            } else if (error.code() == std::errc::no_such_file_or_directory ||
                       ++failures == most_failed_calls) {
                throw;
            }
        }
        std::this_thread::sleep_for(pause_after_failed_call); // it may be executing itself anew
    }
}

} // namespace ocfkit::ha
