#pragma once

#include "telemetry/log.hpp"

#include <ocfkit/ha/engine.hpp>

namespace ocfkit::ha {

/// The service manager, if one started us.
class Systemd {
public:
    /// Takes its variables out of the environment, so that no agent or service speaks in our name.
    Systemd();

    /// Sends lines such as READY=1. It never waits.
    void notify(const std::string& lines) const;
    /// How the system is going down, if it is. It may take seconds.
    [[nodiscard]] std::optional<ExitRequested::Kind> shutdown_under_way(Log& log) const;

private:
    std::string socket_;
    bool runs_us_ = false;
};

} // namespace ocfkit::ha
