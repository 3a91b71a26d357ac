#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ocfkit::schema {

/// The exit codes that the runner itself has to give.
inline constexpr int ocf_success = 0;
inline constexpr int ocf_err_generic = 1;
inline constexpr int ocf_err_perm = 4;
inline constexpr int ocf_err_installed = 5;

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

    [[nodiscard]] const std::string& provider() const { return provider_; }
    [[nodiscard]] const std::string& type() const { return type_; }
    [[nodiscard]] std::string text() const { return "ocf:" + provider_ + ":" + type_; }

private:
    AgentName() = default;

    std::string provider_;
    std::string type_;
};

/// Exactly the spellings that the agents' shell library takes as true. "Yes" is not one.
bool is_true_for_agents(std::string_view text);

/// Parameters that the shell library or the cluster reads, so that no agent declares them.
bool is_reserved_parameter(std::string_view name);

} // namespace ocfkit::schema
