#include "host/program.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/text.hpp>

#include <csignal>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

constexpr std::size_t most_output = 1U << 20U;
constexpr std::size_t longest_line = 300;

/// Gives an errno value.
int spawn(pid_t& pid, std::vector<std::string>& words, int input, int output) {
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t at = 0; at < words.size(); ++at)
        arguments[at] = words[at].data();

    posix_spawn_file_actions_t files;
    ::posix_spawn_file_actions_init(&files);
    ::posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    ::posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    posix_spawnattr_t attributes;
    sigset_t signals;
    ::posix_spawnattr_init(&attributes);
    ::sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes, &signals);
    ::sigfillset(&signals);
    ::posix_spawnattr_setsigdefault(&attributes, &signals);
    ::posix_spawnattr_setflags(&attributes,
                               POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    const int error = ::posix_spawnp(&pid, arguments[0], &files, &attributes, arguments.data(), environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&files);
    return error;
}

std::string await_end(pid_t pid, Milliseconds timeout) {
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    int status = 0;
    for (pid_t ended = 0; (ended = ::waitpid(pid, &status, WNOHANG)) != pid;) {
        if (ended < 0)
            return "left no exit status: " + error_text(errno);
        if (std::chrono::steady_clock::now() >= deadline) {
            ::kill(-pid, SIGKILL);
            std::thread([pid] { ::waitpid(pid, nullptr, 0); }).detach();
            return "timed out after " + format_duration(timeout);
        }
        std::this_thread::sleep_for(Milliseconds(10));
    }
    if (WIFSIGNALED(status))
        return fmt::format("was killed by signal {}", WTERMSIG(status));
    return WEXITSTATUS(status) == 0 ? "" : fmt::format("exited with {}", WEXITSTATUS(status));
}

} // namespace

ProgramEnd run_program(std::vector<std::string> words, std::string_view input, Milliseconds timeout) {
    // Files in memory, unlike pipes, never make either side wait.
    const Descriptor in(::memfd_create("input", MFD_CLOEXEC));
    const Descriptor out(::memfd_create("output", MFD_CLOEXEC));
    if (!in || !out || !write_all(in.get(), input) || ::lseek(in.get(), 0, SEEK_SET) != 0)
        return {"cannot be run: " + error_text(errno)};
    pid_t pid = 0;
    if (const int error = spawn(pid, words, in.get(), out.get()); error != 0)
        return {"cannot be run: " + error_text(error)};
    ProgramEnd end{await_end(pid, timeout), std::string(most_output, '\0')};
    const auto count = ::pread(out.get(), end.output.data(), most_output, 0);
    end.output.resize(count > 0 ? static_cast<std::size_t>(count) : 0);
    return end;
}

std::string last_line_of(std::string_view output) {
    output = trim(output);
    const auto line = trim(output.substr(output.rfind('\n') + 1));
    return printable(line.substr(0, longest_line)) + (line.size() > longest_line ? "..." : "");
}

} // namespace ocfkit::ha
