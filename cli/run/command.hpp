#pragma once

#include <ocfkit/executor.hpp>

#include <span>

namespace ocfkit::cli {

/// What ocf-run's command line asks for.
struct Command {
    enum class Kind : std::uint8_t { run, dry_run, list, describe, ps };

    Kind kind = Kind::run;
    Request request;
    Settings settings;
    std::vector<std::string>
        configuration; ///< with these files, `resource` stands for the agent and its parameters
    std::string resource;
    std::string node;
    bool json = false;
    bool quiet = false;
};

/// Nothing if the command line has been answered, as --help is. Throws UsageError and InputError.
std::optional<Command> parse_command(std::span<char*> words);

} // namespace ocfkit::cli
