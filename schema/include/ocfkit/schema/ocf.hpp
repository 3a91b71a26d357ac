#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ocfkit::schema {

/// The exit codes that OCF defines. An agent may exit with any number, so results hold an `int`, which can be
/// compared with these.
enum class OcfCode : int { // NOLINT(performance-enum-size): any `int` may be cast to it
    success = 0,
    err_generic = 1,
    err_args = 2,
    err_unimplemented = 3,
    err_perm = 4,
    err_installed = 5,
    err_configured = 6,
    not_running = 7,
    running_promoted = 8,
    failed_promoted = 9,
    degraded = 190,
    degraded_promoted = 191
};

constexpr int to_int(OcfCode code) {
    return static_cast<int>(code);
}

constexpr bool operator==(int number, OcfCode code) {
    return number == to_int(code);
}

/// What a monitor says of its resource. A degraded resource still runs.
enum class Health : std::uint8_t { stopped, running, promoted, failed, failed_promoted, unknown };

/// `unknown` if the monitor could not look, as with OCF_ERR_INSTALLED, or if OCF does not define the code.
Health health_of(int monitor_code);

constexpr bool is_promoted(Health health) {
    return health == Health::promoted || health == Health::failed_promoted;
}

/// From OCF_ERR_ARGS to OCF_ERR_CONFIGURED: the agent says that it could not even try.
constexpr bool could_not_try(int code) {
    return code >= to_int(OcfCode::err_args) && code <= to_int(OcfCode::err_configured);
}

struct ExitCode {
    std::string_view name;    ///< "OCF_NOT_RUNNING"
    std::string_view meaning; ///< "not running"
};

std::optional<ExitCode> describe_exit_code(int code);

/// Stands for the instance name inside defaults, such as a state file's.
inline constexpr std::string_view instance_placeholder = "@instance@";

/// An agent's name, whose parts are sure to be plain file names.
class AgentName {
public:
    /// Nothing unless `text` is ocf:PROVIDER:TYPE with both parts plain names.
    static std::optional<AgentName> parse(std::string_view text);
    /// Also takes systemd:UNIT, for a kind of unit whose stop says that it has stopped. That has no provider,
    /// and its type is the unit's full name.
    static std::optional<AgentName> parse_with_units(std::string_view text);

    [[nodiscard]] bool is_unit() const { return provider_.empty(); }
    [[nodiscard]] const std::string& provider() const { return provider_; }
    [[nodiscard]] const std::string& type() const { return type_; }
    [[nodiscard]] std::string text() const {
        return (is_unit() ? "systemd:" : "ocf:" + provider_ + ":") + type_;
    }

private:
    AgentName() = default;

    std::string provider_;
    std::string type_;
};

/// What `parse_with_units` asks of a unit, for messages.
inline constexpr std::string_view unit_name_form = "systemd:UNIT, with the name of a service, socket, mount, "
                                                   "automount, swap, timer or path, and not of a template";

/// Exactly the spellings that the agents' shell library takes as true. "Yes" is not one.
bool is_true_for_agents(std::string_view text);

/// Parameters that the shell library or the cluster reads, so that no agent declares them.
bool is_reserved_parameter(std::string_view name);

} // namespace ocfkit::schema
