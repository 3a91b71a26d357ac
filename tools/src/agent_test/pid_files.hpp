#pragma once

#include "agent_test/offspring.hpp"

#include <ctime>

namespace ocfkit::tools {

/// A small file whose first line is the number of one of the agent's processes.
struct PidFile {
    std::string path;
    std::string content;
};

using PidFiles = std::vector<PidFile>;

/// Looks near the paths in the `hints` and in the processes' arguments, and then in the usual folders, for
/// files that were written since then.
PidFiles find_pid_files(const Processes& processes, std::vector<std::string> hints, std::time_t since);

/// Those that hold the number of one of these processes now. After a new start, that rules out chance.
PidFiles confirm_pid_files(const PidFiles& files, const Processes& processes);

/// Puts another number in the first line. False if the file has changed, or cannot be written.
bool renumber(PidFile& file, int pid);

/// Removes the file, unless it has changed.
void remove_if_unchanged(const PidFile& file);

} // namespace ocfkit::tools
