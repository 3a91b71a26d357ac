#include <ocfkit/runtime/interpreter.hpp>

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <unistd.h>

namespace ocfkit::runtime {
namespace {

/// Why a path that begins where agents work, at the root, is no program.
std::optional<std::string_view> why_no_program(std::string_view name) {
    const auto path = fmt::format("/{}", name);
    if (::access(path.c_str(), F_OK) != 0)
        return "does not exist";
    if (is_folder(path) || ::access(path.c_str(), X_OK) != 0)
        return "is not executable";
    return std::nullopt;
}

/// The kernel gives env the rest of the line as one word.
std::optional<std::string> env_fault(std::string_view word) {
    if (word.empty() || word.starts_with('-') || word.find_first_of("=/") != npos)
        return std::nullopt;
    const auto folders = environment_variable("PATH").value_or("/bin:/usr/bin");
    if (std::ranges::any_of(split(folders, ":"), [&](std::string_view folder) {
            return !why_no_program(fmt::format("{}/{}", folder, word));
        }))
        return std::nullopt;
    return fmt::format("its #! line asks env for the interpreter '{}', which is not in PATH", word);
}

} // namespace

std::optional<std::string> interpreter_fault(const std::string& path) {
    constexpr std::size_t read_by_kernel = 256;
    const auto start = first_bytes(path, read_by_kernel);
    if (start.starts_with("\xEF\xBB\xBF") || start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF"))
        return "a byte order mark (BOM) stands where its #! line must begin; save it as UTF-8 without one";
    if (start.empty() && ::access(path.c_str(), R_OK) == 0 && !is_folder(path))
        return "it is empty, and so has no #! line";
    if (start.empty() || start.find('\0') != npos) // unreadable, or no script
        return std::nullopt;
    if (!start.starts_with("#!"))
        return trim(start).starts_with("#!")
                   ? "its #! line does not begin at the file's first byte"
                   : "it has no #! line, such as #!/bin/sh, to name its interpreter";
    const auto line = std::string_view(start).substr(0, start.find('\n')).substr(2);
    if (line.find('\r') != npos)
        return "its #! line ends in a carriage return (CRLF); save it with Unix line ends";
    const auto words = split(line);
    if (words.empty())
        return "its #! line names no interpreter";
    if (const auto why = why_no_program(words.front()))
        return fmt::format("its #! line names the interpreter '{}', which {}", words.front(), *why);
    return words.front().ends_with("/env") ? env_fault(trim(trim(line).substr(words.front().size())))
                                           : std::nullopt;
}

} // namespace ocfkit::runtime
