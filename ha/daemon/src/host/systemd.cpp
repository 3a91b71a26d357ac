#include "host/systemd.hpp"

#include "host/local_socket.hpp"
#include "host/program.hpp"

#include <ocfkit/base/text.hpp>

#include <sys/socket.h>

namespace ocfkit::ha {

Systemd::Systemd() {
    if (const char* socket = std::getenv("NOTIFY_SOCKET"))
        socket_ = socket;
    if (socket_.starts_with('@'))
        socket_[0] = '\0';
    runs_us_ = std::getenv("INVOCATION_ID") != nullptr;
    for (const char* name : {"NOTIFY_SOCKET", "JOURNAL_STREAM", "WATCHDOG_USEC", "WATCHDOG_PID"})
        ::unsetenv(name);
}

void Systemd::notify(const std::string& lines) const {
    if (socket_.empty())
        return;
    if (const auto socket = connect_locally(socket_, SOCK_DGRAM))
        send_now(socket, lines);
}

std::optional<ExitRequested::Kind> Systemd::shutdown_under_way(Log& log) const {
    if (!runs_us_)
        return std::nullopt;
    const auto jobs = run_program({"systemctl", "list-jobs", "--full", "--no-legend", "--no-pager"}, "",
                                  std::chrono::seconds(5));
    if (!jobs.fault.empty()) {
        log.warning("cannot tell whether the system is shutting down: systemctl " + jobs.fault);
        return std::nullopt;
    }
    std::optional<ExitRequested::Kind> kind;
    for (const auto line : split(jobs.output, "\n")) {
        const auto job = split(line); // its number, unit, type and state
        if (job.size() < 3 || job[2] != "start")
            continue;
        if (is_one_of(job[1], "reboot.target kexec.target soft-reboot.target"))
            return ExitRequested::Kind::reboot;
        if (is_one_of(job[1], "shutdown.target poweroff.target halt.target"))
            kind = ExitRequested::Kind::power_off;
    }
    return kind;
}

} // namespace ocfkit::ha
