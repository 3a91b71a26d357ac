#pragma once

#include <ocfkit/base/duration.hpp>
#include <ocfkit/ha/state_file.hpp>

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

namespace ocfkit::ha {

/// A fault that another start of the daemon would meet again.
class UnusableWatchdog : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// No call but `examine` waits. Destroying one leaves its timer running.
class Watchdog {
public:
    Watchdog() = default;
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
    virtual ~Watchdog() = default;

    /// Finds out what it can do, and leaves its timer as it was. Call it before the first feed. `notes` is
    /// for the next daemon of this boot. Throws std::runtime_error.
    virtual void examine(const StateFile& /*notes*/) {}
    /// Arms it if need be. Throws std::runtime_error unless it will surely fire within the period.
    virtual void feed(Milliseconds period) = 0;
    /// Throws std::runtime_error.
    virtual void disarm() = 0;
    [[nodiscard]] virtual bool may_be_armed() const { return true; }
    [[nodiscard]] virtual bool is_fed_on_close() const { return false; }
    [[nodiscard]] virtual Milliseconds shortest_period() const { return std::chrono::seconds(1); }
    /// What an operator should know of it, if anything.
    [[nodiscard]] virtual std::optional<std::string> caveat() const { return std::nullopt; }
};

/// A Linux device or the socket of a software watchdog, which is not opened yet. Throws std::runtime_error if
/// it is neither, or is known to be of no use.
std::unique_ptr<Watchdog> find_watchdog(const std::string& path);

} // namespace ocfkit::ha
