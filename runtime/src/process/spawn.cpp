// Agents are started with vfork. A fork copies the program's page tables: that takes 66 ms from a parent of
// 1 GB, against 1.1 ms without the copy. posix_spawn cannot let the child record itself in its claim, and the
// vfork launcher of Boost 1.81 resets the parent's reactor from the child.
#include "process/spawn.hpp"

#include "locks/claim_file.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/runtime/host.hpp>
#include <ocfkit/runtime/interpreter.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ocfkit::runtime {
namespace {

constexpr mode_t pacemakers_umask = 0026;

OcfCode code_for_launch_error(int error) {
    if (error == EACCES || error == EPERM)
        return OcfCode::err_perm;
    const bool missing =
        error == ENOENT || error == ENOEXEC || error == ENOTDIR || error == EISDIR || error == EINVAL;
    return missing ? OcfCode::err_installed : OcfCode::err_generic;
}

Refusal launch_refusal(const std::string& program, int error) {
    const auto code = code_for_launch_error(error);
    const bool may_be_script =
        code != OcfCode::err_generic && program.starts_with('/') && ::access(program.c_str(), X_OK) == 0;
    const auto fault = may_be_script ? interpreter_fault(program) : std::nullopt;
    return {Status::not_launched,
            fmt::format("cannot run {}: {}", program, fault.value_or(error_text(error))), code};
}

/// A service must not share the daemon's exemption. The kernel keeps the score of a vfork's child apart.
void reset_oom_score() {
    if (const int score = ::open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC); score >= 0)
        write_all(score, "0");
}

/// The child shares our memory until it executes the agent. It makes only system calls, and writes only
/// `error`.
struct CleanStart {
    int claim;
    int input;
    const char* folder;
    std::span<const Redirection> outputs;
    char* const* arguments;
    char* const* environment;
    volatile int error = 0;

    [[nodiscard]] bool prepare() const {
        if (::setpgid(0, 0) != 0 || (claim >= 0 && !append_agent(claim)) || ::chdir(folder) != 0)
            return false;
        ::close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);
        ::close(STDIN_FILENO);
        if ((input >= 0 ? ::dup(input) : ::open("/dev/null", O_RDONLY)) != STDIN_FILENO)
            return false;
        for (const auto& [source, target] : outputs)
            if (::dup2(source, target) < 0)
                return false;
        ::umask(pacemakers_umask);
        const sched_param normal{};
        ::sched_setscheduler(0, SCHED_OTHER, &normal);
        ::setpriority(PRIO_PROCESS, 0, 0);
        reset_oom_score();
        for (int signal = 1; signal < NSIG; ++signal)
            static_cast<void>(::signal(signal, SIG_DFL));
        sigset_t none;
        ::sigemptyset(&none);
        return ::sigprocmask(SIG_SETMASK, &none, nullptr) == 0;
    }

    [[noreturn, gnu::noinline]] void become_agent() {
        // Only for a bare name: execvpe would also hand a file without a '#!' line to the shell.
        const auto execute = std::strchr(arguments[0], '/') != nullptr ? ::execve : ::execvpe;
        if (prepare())
            execute(arguments[0], arguments, environment);
        error = errno;
        ::_exit(to_int(OcfCode::err_generic));
    }

    /// Returns once the child has executed the agent, or has failed to.
    [[gnu::noinline]] int start() {
        // NOLINTBEGIN(*Vfork,*unsafe-functions,cert-msc*): posix_spawn cannot do it; see the top
        const int pid = ::vfork();
        if (pid == 0)
            become_agent();
        // NOLINTEND(*Vfork,*unsafe-functions,cert-msc*)
        if (pid < 0)
            error = errno;
        return pid;
    }
};

std::vector<char*> for_exec(const std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(),
                           [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    return pointers;
}

} // namespace

int spawn_agent(const Launch& launch, std::span<const Redirection> outputs) {
    const auto arguments = for_exec(launch.command);
    const auto environment = for_exec(launch.environment);
    CleanStart child{launch.claim, launch.input,     launch.folder.c_str(),
                     outputs,      arguments.data(), environment.data()};

    // None of the program's handlers may run in the child.
    sigset_t all;
    sigset_t before;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, &before);
    const int pid = child.start();
    if (pid > 0 && child.error != 0)
        ::waitpid(pid, nullptr, 0);
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (child.error != 0)
        throw launch_refusal(launch.command.front(), child.error);
    return pid;
}

} // namespace ocfkit::runtime
