#pragma once

#include <ocfkit/ha/engine.hpp>

namespace ocfkit::ha {

/// The service manager, if one started us.
class Systemd {
public:
    /// Takes its variables out of the environment, so that no agent or service speaks in our name.
    Systemd();

    /// Sends lines such as READY=1. It never waits.
    void notify(const std::string& lines) const;
    /// How the system is going down, if it is. It may take seconds. Throws std::system_error.
    [[nodiscard]] std::optional<ExitRequested::Kind> shutdown_under_way() const;

private:
    std::string socket_;
    bool runs_us_;
};

} // namespace ocfkit::ha
