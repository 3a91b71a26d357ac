#pragma once

#include <ocfkit/base/duration.hpp>

#include <memory>
#include <optional>

namespace ocfkit::ha {

/// No call waits. Destroying one leaves its timer running.
class Watchdog {
public:
    Watchdog() = default;
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
    virtual ~Watchdog() = default;

    /// Arms it if need be. Throws std::runtime_error unless it will surely fire within the time-out.
    virtual void feed(Milliseconds timeout) = 0;
    /// Throws std::runtime_error.
    virtual void disarm() = 0;
    [[nodiscard]] virtual bool is_fed_on_close() const { return false; }
    /// What an operator should know of it, if anything.
    [[nodiscard]] virtual std::optional<std::string> caveat() const { return std::nullopt; }
};

/// A Linux device or the socket of a software watchdog, which is not opened yet. Throws std::runtime_error if
/// it is neither, or is known to be unable to fire within `timeout`.
std::unique_ptr<Watchdog> find_watchdog(const std::string& path, Milliseconds timeout);

} // namespace ocfkit::ha
