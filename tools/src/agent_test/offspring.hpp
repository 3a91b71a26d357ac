#pragma once

// The processes that the agent has left running. We are their subreaper, so they stay our descendants however
// they detach themselves, and no name or pid file is needed to tell them from others.

#include <ocfkit/base/descriptor.hpp>

#include <csignal>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ocfkit::tools {

struct Process {
    int pid = 0;
    int parent = 0;
    std::int64_t started = 0; ///< tells it from a later one with its number
    std::string name;
    bool is_runnable = false;
    bool is_adopted = false; ///< its parent has ended, as a daemon's has

    bool operator==(const Process& other) const { return pid == other.pid && started == other.started; }
};

using Processes = std::vector<Process>;

/// Goes on in a child process, since this one may have inherited children that are not the agent's. The
/// parent passes the blocked `interrupts` on, and ends as the child does.
void become_subreaper(const sigset_t& interrupts);

/// Why we cannot follow processes here, if so. There is no offspring then.
std::optional<std::string> why_blind();

/// Without zombies, and without the runner's own helpers. Only for the main thread.
Processes offspring();

/// Collects the adopted processes that have ended, as init would: to `kill -0`, a zombie lives. Only for the
/// main thread.
void reap();

/// Sends all offspring SIGKILL, parents first, and gives those that outlive it. No action may be in flight.
Processes kill_offspring();

/// The action that it stems from. Empty if it has cleared its environment.
std::string origin_of(const Process& process);
/// Its arguments, and the files that it has open.
std::vector<std::string> words_of(const Process& process);
/// Whether any has a TCP or Unix socket that takes connections.
bool any_listens(const Processes& processes);

/// "nginx (pid 12) and nginx (pid 13)". Arguments may hold secrets, and are left out.
std::string processes_in_words(const Processes& processes);

/// A process of ours that has nothing to do with the agent, and that the agent may kill without harm.
class Bystander {
public:
    /// Throws std::system_error.
    Bystander();
    ~Bystander();
    Bystander(const Bystander&) = delete;
    Bystander& operator=(const Bystander&) = delete;

    [[nodiscard]] int pid() const { return pid_; }
    /// Lets it end, and says whether something had killed it.
    bool was_killed();

private:
    int pid_ = 0;
    Descriptor socket_; ///< its input and output
};

} // namespace ocfkit::tools
