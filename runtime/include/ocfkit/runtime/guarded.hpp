#pragma once

// The guarded provider, through which Pacemaker's actions take our locks. See docs/reference/guarded.md.

#include <ocfkit/runtime/host.hpp>

#include <span>

namespace ocfkit::runtime {

/// The file $OCF_ROOT/resource.d/guarded/TYPE. Its interpreter is ocf-run, with this option.
struct Wrapper {
    static constexpr std::string_view option = "--as-guarded-agent";

    schema::AgentName agent;
    std::vector<std::string> profile_folders;
    bool is_later_version = false; ///< then only `agent` can be relied on
};

/// Nothing if the file is missing, or is not a wrapper.
std::optional<Wrapper> read_wrapper(const std::string& path);
/// Throws InputError for a path that the file cannot hold.
std::string format_wrapper(const Wrapper& wrapper, const std::string& program);

/// The agent that ocf:guarded:TYPE stands for, whether or not either is installed. Nothing for other names.
std::optional<std::string> wrapped_by(const Host& host, const std::string& name);

/// Does what a wrapper stands for: takes the locks, and becomes the agent, with the same process id.
/// Returns an OCF exit code for `meta-data`, and for an action that is not run.
OcfCode act_as_wrapper(const std::string& path, std::span<char*> arguments);

} // namespace ocfkit::runtime
