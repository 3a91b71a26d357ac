#pragma once

#include "host/worker.hpp"

#include <ocfkit/ha/engine.hpp>

namespace ocfkit::ha {

/// The service manager, if one started us.
class Systemd {
public:
    /// Takes its variables out of the environment, so that no agent or service takes them for its own. The
    /// runtime withholds NOTIFY_SOCKET, which sd_notify needs.
    Systemd();

    /// Sends lines such as READY=1. It never waits. The first call starts a thread.
    static void notify(std::string lines);
    static void flush(Milliseconds limit) { notifier().drain(limit); }
    /// Keeps it from giving up on a start that is still waiting. Call it at least every minute.
    static void extend_start();
    /// The exit status after a fault that a restart would not mend. The unit restarts the daemon after 1.
    [[nodiscard]] static int status_for_lasting_fault() { return runs_us() ? 2 : 1; }
    /// How the system is going down, if it is. It waits for as long as systemd is slow, and says so once.
    /// Throws std::system_error if systemd cannot be reached.
    [[nodiscard]] static std::optional<ExitRequested::Kind>
    shutdown_under_way(const std::function<void()>& on_delay);

private:
    static Worker& notifier();
    static bool runs_us();
};

} // namespace ocfkit::ha
