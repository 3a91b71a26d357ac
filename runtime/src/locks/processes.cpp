#include "locks/processes.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/files.hpp>
#include <ocfkit/base/text.hpp>

#include <cerrno>
#include <csignal>
#include <ctime>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ocfkit::runtime {
namespace {

constexpr std::uint64_t first_pid_namespace = 0xEFFFFFFC; // PROC_PID_INIT_INO

std::string read_proc(const std::string& name) {
    const Descriptor file(::open(("/proc/" + name).c_str(), O_RDONLY | O_CLOEXEC));
    return read_all(file.get(), 1U << 20U).value_or("");
}

std::uint64_t namespace_of(const std::string& process) {
    struct stat status{};
    return ::stat(("/proc/" + process + "/ns/pid").c_str(), &status) == 0 ? status.st_ino : 0;
}

struct Process {
    std::int64_t pid = 0;
    std::int64_t group = 0;
    Milliseconds started{0};
    bool running = false;
};

std::optional<Process> inspect(const std::string& process) {
    const auto text = read_proc(process + "/stat");
    // The command name stands in brackets, and may hold anything.
    const auto fields = split(std::string_view(text).substr(text.rfind(')') + 1));
    if (fields.size() < 20)
        return std::nullopt;
    const auto number = [&](std::size_t at) { return parse_integer(fields[at]).value_or(0); };
    const bool has_live_threads = number(17) > 1;
    return Process{parse_integer(process).value_or(0), number(2),
                   Milliseconds(number(19) * 1000 / ::sysconf(_SC_CLK_TCK)),
                   !is_one_of(fields[0], "Z X") || has_live_threads};
}

/// A process's pid or group as its own namespace numbers it.
std::int64_t innermost(std::string_view status, std::string_view field) {
    const auto start = status.find(field);
    if (start == std::string_view::npos)
        return 0;
    const auto line = status.substr(start + 1, status.find('\n', start + 1) - start);
    return parse_integer(split(line).back()).value_or(0);
}

} // namespace

Milliseconds uptime() {
    timespec now{};
    static_cast<void>(::clock_gettime(CLOCK_BOOTTIME, &now));
    return Milliseconds((now.tv_sec * 1000) + (now.tv_nsec / 1'000'000));
}

std::uint64_t own_pid_namespace() {
    return namespace_of("self");
}

Liveness liveness_of(const AgentProcess& agent, bool whole_group) {
    const bool same_namespace = agent.pid_namespace == own_pid_namespace();
    if (same_namespace && ::kill(whole_group ? -agent.pid : agent.pid, 0) != 0 && errno == ESRCH)
        return Liveness::gone;
    if (!inspect("self"))
        return same_namespace ? Liveness::alive : Liveness::out_of_sight;

    // /proc may have been mounted for a namespace above ours, and then numbers processes its own way.
    const bool same_numbers =
        same_namespace && real_path("/proc/self") == "/proc/" + std::to_string(::getpid());
    bool in_sight = same_namespace || own_pid_namespace() == first_pid_namespace;
    bool found = false;
    std::vector<std::string> candidates;
    if (same_numbers && !whole_group)
        candidates.push_back(std::to_string(agent.pid));
    else
        candidates = names_in("/proc");
    for (const auto& name : candidates) {
        if (!parse_integer(name) || (!same_numbers && namespace_of(name) != agent.pid_namespace))
            continue;
        auto process = inspect(name);
        if (!process)
            continue;
        in_sight = true;
        if (!same_numbers) {
            const auto status = read_proc(name + "/status");
            process->pid = innermost(status, "\nNSpid:");
            process->group = innermost(status, "\nNSpgid:");
        }
        if (process->pid == agent.pid && process->started > agent.seen)
            return Liveness::gone; // a number is used again only when its whole group has ended
        if (process->pid == agent.pid || (whole_group && process->group == agent.pid))
            found = found || process->running;
    }
    return found ? Liveness::alive : in_sight ? Liveness::gone : Liveness::out_of_sight;
}

} // namespace ocfkit::runtime
