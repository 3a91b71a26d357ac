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
    /// How the system is going down, if it is. It may take seconds. Throws std::system_error.
    [[nodiscard]] std::optional<ExitRequested::Kind> shutdown_under_way() const;

private:
    static Worker& notifier();

    bool runs_us_;
};

} // namespace ocfkit::ha
