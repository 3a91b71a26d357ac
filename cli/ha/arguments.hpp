#pragma once

// What the command line and the environment ask for.

#include "ha/store_options.hpp"

#include <ocfkit/ha/daemon.hpp>

namespace ocfkit::cli {

inline constexpr std::string_view program = "ocf-ha";
inline constexpr std::string_view member_commands =
    "init join token members leave recover run-etcd run-keeper";
inline constexpr int exit_refused = 1;
inline constexpr int exit_unread = 2;
inline constexpr int exit_peer_outdated = 4; ///< DRBD resumes its writes at this, and at 3, 5 and 7

struct Arguments {
    std::string subcommand;            ///< such as "status" or "config show"
    std::vector<std::string> operands; ///< as many as the subcommand takes
    ha::DaemonSettings settings;
    bool json = false;
    bool follows = false;
    bool dry_run = false;
    bool waits = false;
    bool forces = false;
    bool until_reboot = false;
    bool proxmox = false;
    bool own = false;
    bool outcome = false;
    std::optional<std::uint64_t> schedules;
    std::optional<std::uint64_t> seed;
    Given given; ///< for options that only one handler reads
};

/// Nothing after --help or --version. Throws UsageError, and InputError for a password file.
std::optional<Arguments> parse_arguments(std::span<char*> words);

} // namespace ocfkit::cli
