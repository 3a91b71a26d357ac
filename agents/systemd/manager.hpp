#pragma once

#include <ocfkit/schema/ocf.hpp>

#include <chrono>
#include <functional>
#include <memory>
#include <stdexcept>

struct sd_bus;
struct sd_bus_message;

namespace ocfkit::systemd {

using Clock = std::chrono::steady_clock;
using schema::OcfCode;

class Failure : public std::runtime_error {
public:
    Failure(OcfCode ocf_code, const std::string& reason) : std::runtime_error(reason), code(ocf_code) {}

    OcfCode code;
};

/// What systemd says of a unit at one moment.
struct UnitState {
    std::string load;   ///< LoadState
    std::string active; ///< ActiveState
    std::string sub;    ///< SubState
    bool has_job = false;
};

/// systemd, as far as one unit goes. A call that loses its connection is made again, since systemd drops all
/// of them when it executes itself anew. Each throws a Failure, at the latest at the deadline.
class Manager {
public:
    Manager(std::string unit, Clock::time_point deadline);

    [[nodiscard]] const std::string& unit() const { return unit_; }
    [[nodiscard]] Clock::time_point deadline() const { return deadline_; }

    UnitState state();
    /// A property of the interface for the unit's type, such as Result. Empty if it has none.
    std::string own_property(const char* name);
    /// Whether its control group has any.
    bool has_processes();
    bool is_shutting_down();

    /// These return once the job is queued.
    void start();
    void stop(const char* mode);
    void reset_failed();

private:
    using Message = std::unique_ptr<sd_bus_message, sd_bus_message* (*)(sd_bus_message*)>;

    void connect();
    /// Its arguments are texts. It gives nothing for one of the space-separated errors in `tolerated`.
    Message call(const std::string& path, const char* interface, const char* method, const char* first,
                 const char* second, std::string_view tolerated = "");
    std::string text_property(const std::string& path, const std::string& interface, const char* name);

    std::string unit_;
    std::string path_;
    Clock::time_point deadline_;
    std::unique_ptr<sd_bus, sd_bus* (*)(sd_bus*)> bus_;
};

} // namespace ocfkit::systemd
