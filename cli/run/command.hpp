#pragma once

#include <ocfkit/executor.hpp>

#include <span>

namespace ocfkit::cli {

inline constexpr std::string_view runner_name = "ocf-run";

/// What ocf-run's command line asks for.
struct Command {
    enum class Kind : std::uint8_t { run, dry_run, list, describe, ps };

    Kind kind = Kind::run;
    Request request;
    Settings settings;
    std::vector<std::string> configuration; ///< its files
    std::string resource;                   ///< stands for the agent and its parameters there
    std::string node;
    bool json = false;
    bool quiet = false;
};

/// Nothing if the command line has been answered, as --help is. Throws UsageError and InputError.
std::optional<Command> parse_command(std::span<char*> words);

// These carry a command out, and give the exit status. They throw UsageError and InputError.

/// A command with --config.
int run_configured(const Command& command);
/// `ocf-run guard`, or a call of a guarded agent. Nothing for any other command line.
std::optional<int> guard_if_asked(std::span<char*> words);
/// `ocf-run test`. Nothing for any other command line.
std::optional<int> test_if_asked(std::span<char*> words);

} // namespace ocfkit::cli
