#include "agent_test/offspring.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <fmt/core.h>
#include <map>
#include <set>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <system_error>
#include <thread>
#include <unistd.h>
#include <utility>

namespace ocfkit::tools {
namespace {

constexpr std::string_view nul{"\0", 1};

std::string proc_file(int pid, std::string_view name) {
    return first_bytes(fmt::format("/proc/{}/{}", pid, name), 16U << 20U);
}

std::optional<Process> living_process(int pid) {
    const auto text = proc_file(pid, "stat");
    const auto open = text.find('(');
    const auto close = text.rfind(')'); // the name may hold anything
    const auto fields = split(std::string_view(text).substr(close + 1));
    if (close == npos || fields.size() < 20)
        return std::nullopt;
    const auto number = [&](std::size_t at) { return parse_integer(fields[at]).value_or(0); };
    if (const auto threads = number(17); is_one_of(fields[0], "Z X") && threads <= 1)
        return std::nullopt;
    return Process{.pid = pid,
                   .parent = static_cast<int>(number(1)),
                   .started = number(19),
                   .name = text.substr(open + 1, close - open - 1),
                   .is_runnable = fields[0] == "R",
                   .is_adopted = number(1) == ::getpid()};
}

bool is_runners_helper(const Process& process) {
    std::error_code ignored;
    return is_one_of(process.name, "pipe-keeper pipe-drain") ||
           std::filesystem::equivalent("/proc/self/exe", fmt::format("/proc/{}/exe", process.pid), ignored);
}

Processes scan_for_offspring() {
    std::map<int, Processes> children;
    for (const auto& name : names_in("/proc"))
        if (const auto pid = parse_integer(name))
            if (auto process = living_process(static_cast<int>(*pid)))
                children[process->parent].push_back(std::move(*process));
    auto found = std::exchange(children[::getpid()], {});
    std::erase_if(found, is_runners_helper);
    for (std::size_t at = 0; at < found.size(); ++at)
        std::ranges::move(std::exchange(children[found[at].pid], {}), std::back_inserter(found));
    return found;
}

std::vector<std::string> open_files(const Process& process) {
    const auto folder = fmt::format("/proc/{}/fd/", process.pid);
    std::vector<std::string> files;
    for (std::error_code ignored; const auto& number : names_in(folder))
        files.push_back(std::filesystem::read_symlink(folder + number, ignored));
    return files;
}

/// As a link in /proc/PID/fd spells them.
std::set<std::string> listening_sockets(const Process& process) {
    struct Table {
        std::string_view file;
        std::string_view listening; ///< in the fourth column
        std::size_t inode_column;
    };
    std::set<std::string> sockets;
    for (const auto& table :
         {Table{"net/tcp", "0A", 9}, Table{"net/tcp6", "0A", 9}, Table{"net/unix", "00010000", 6}}) {
        const auto text = proc_file(process.pid, table.file);
        for (const auto line : split(text, "\n"))
            if (const auto fields = split(line);
                fields.size() > table.inode_column && fields[3] == table.listening)
                sockets.insert(fmt::format("socket:[{}]", fields[table.inode_column]));
    }
    return sockets;
}

[[noreturn]] void stand_in_for(int child, const sigset_t& signals) {
    [[maybe_unused]] const int moved = ::chdir("/"); // or we may keep busy the mount under test
    for (int status = 0;;) {
        if (const int signal = ::sigwaitinfo(&signals, nullptr); signal > 0 && signal != SIGCHLD)
            ::kill(child, signal);
        if (::waitpid(child, &status, WNOHANG) == child)
            ::_exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
    }
}

} // namespace

void become_subreaper(const sigset_t& interrupts) {
    sigset_t signals = interrupts;
    sigset_t before;
    ::sigaddset(&signals, SIGCHLD);
    ::pthread_sigmask(SIG_BLOCK, &signals, &before);
    const int child = ::fork();
    if (child < 0)
        throw std::system_error(errno, std::generic_category(), "cannot start the test's process");
    if (child > 0)
        stand_in_for(child, signals);
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
    ::prctl(PR_SET_PDEATHSIG, SIGTERM); // if the parent is killed, we still stop the instance
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
}

std::optional<std::string> why_blind() {
    if (int is_subreaper = 0; ::prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper) != 0 || is_subreaper == 0)
        return "the kernel does not let the test adopt processes";
    if (real_path("/proc/self") != fmt::format("/proc/{}", ::getpid()))
        return "/proc does not show this PID namespace";
    return std::nullopt;
}

Processes offspring() {
    siginfo_t state{};
    const bool has_adopted = ::waitid(P_ALL, 0, &state, WEXITED | WNOHANG | WNOWAIT | __WNOTHREAD) == 0;
    if (!has_adopted || why_blind())
        return {};
    // One scan can miss a daemon that forks and ends meanwhile.
    const auto found = scan_for_offspring();
    return found.empty() ? scan_for_offspring() : found;
}

// The kernel gives orphans to the main thread. The agents are children of the executor's threads, which wait
// for them themselves.
void reap() {
    while (::waitpid(-1, nullptr, WNOHANG | __WNOTHREAD) > 0) {
    }
}

// Only our own children are signalled: their numbers cannot pass to another process before we reap them.
// Their children are ours in the next round.
Processes kill_offspring() {
    using namespace std::chrono_literals;
    const auto give_up = std::chrono::steady_clock::now() + 5s;
    for (;; std::this_thread::sleep_for(2ms)) {
        auto left = offspring();
        for (const auto& process : left)
            if (process.is_adopted)
                ::kill(process.pid, SIGKILL);
        reap();
        if (left.empty() || std::chrono::steady_clock::now() > give_up)
            return left;
    }
}

std::string origin_of(const Process& process) {
    constexpr std::string_view variable = "OCF_RESKEY_CRM_meta_name=";
    const auto environment = proc_file(process.pid, "environ");
    for (const auto entry : split(environment, nul))
        if (entry.starts_with(variable))
            return std::string(entry.substr(variable.size()));
    return "";
}

std::vector<std::string> words_of(const Process& process) {
    auto words = open_files(process);
    const auto arguments = proc_file(process.pid, "cmdline");
    for (const auto word : split(arguments, nul))
        words.emplace_back(word);
    return words;
}

bool any_listens(const Processes& processes) {
    return std::ranges::any_of(processes, [](const Process& process) {
        auto files = open_files(process);
        std::erase_if(files, [](const std::string& file) { return !file.starts_with("socket:"); });
        const auto sockets = files.empty() ? std::set<std::string>() : listening_sockets(process);
        return std::ranges::any_of(files, [&](const std::string& file) { return sockets.contains(file); });
    });
}

std::string processes_in_words(const Processes& processes) {
    std::vector<std::string> names;
    names.reserve(processes.size());
    for (const auto& process : processes)
        names.push_back(fmt::format("{} (pid {})", process.name, process.pid));
    return enumerate(names);
}

// It is cat, which ends with its input, and so with us. It has a session of its own, since an agent may
// signal a whole group.
Bystander::Bystander() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot make a socket");
    socket_.reset(ends[0]);
    const Descriptor its_end(ends[1]);
    posix_spawn_file_actions_t files;
    ::posix_spawn_file_actions_init(&files);
    for (const int target : {STDIN_FILENO, STDOUT_FILENO})
        ::posix_spawn_file_actions_adddup2(&files, its_end.get(), target);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    sigset_t signals;
    ::sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes, &signals);
    ::sigfillset(&signals);
    ::posix_spawnattr_setsigdefault(&attributes, &signals);
    ::posix_spawnattr_setflags(&attributes,
                               POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    std::string program = "/bin/cat";
    const std::array<char*, 2> arguments{program.data(), nullptr};
    const int error =
        ::posix_spawn(&pid_, program.c_str(), &files, &attributes, arguments.data(), &arguments[1]);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&files);
    if (error != 0)
        throw std::system_error(error, std::generic_category(), "cannot run " + program);
}

Bystander::~Bystander() {
    was_killed();
}

bool Bystander::was_killed() {
    if (!socket_)
        return false;
    // A signal that was sent before the question takes effect before the echo.
    char echo = '?';
    const timeval patience{.tv_sec = 10}; // the signal may be SIGSTOP
    ::setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    const bool answers =
        ::send(socket_.get(), &echo, 1, MSG_NOSIGNAL) == 1 && ::read(socket_.get(), &echo, 1) == 1;
    socket_.reset();
    if (answers)
        ::waitpid(pid_, nullptr, 0);
    return !answers;
}

} // namespace ocfkit::tools
