#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ocfkit::tools {

/// A complaint of dash or bash. The shell mostly goes on after one, so the exit code hides it.
struct ShellError {
    std::string action;
    std::string line;
    bool is_mistake = false; ///< in the script itself, whereas a missing file may be expected
};

using ShellErrors = std::vector<ShellError>;

/// Adds those in an action's standard error or trace that are new, up to a limit.
void note_shell_errors(std::string_view output, const std::string& agent_path, const std::string& action,
                       ShellErrors& errors);

/// The first few, mistakes first.
std::string shell_errors_in_words(ShellErrors errors);

} // namespace ocfkit::tools
