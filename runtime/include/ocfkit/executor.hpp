#pragma once

// Runs OCF agents, never two actions on the same instance at once. See docs/reference/library.md.

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace ocfkit {

struct Request {
    std::string agent; ///< ocf:PROVIDER:TYPE
    std::string action;
    std::map<std::string, std::string> parameters;
    std::map<std::string, std::string> meta; ///< meta-attributes, such as clone-max or notify_type
    std::set<std::string> secrets;           ///< parameters to mask, besides those named like passwords
    std::string name;                        ///< of the instance; by default made from its identity
    std::optional<std::chrono::milliseconds> timeout; ///< by default the one that the agent advises
    std::chrono::milliseconds interval{0};            ///< a monitor without one is a probe
    std::optional<int> check_level;
    std::chrono::milliseconds lock_wait = std::chrono::minutes(10); ///< not part of the time-out
    bool trace = false;
    bool refuse_misspelt_parameters = true;
    bool force = false;   ///< the stack guard refuses nothing, and still keeps its records
    bool cascade = false; ///< a stop or demote first stops all that lives on the instance
    /// Further parameters, each with the absolute path of the file that holds its value. They are read at
    /// each action, masked in all output, and recorded nowhere.
    std::map<std::string, std::string> secret_files;
    std::string working_folder = "/"; ///< any other may keep a mount busy
};

/// Whether the agent ran, apart from what it said.
enum class Status : std::uint8_t {
    exited,
    signalled,
    timed_out,
    cancelled,
    busy,         ///< the lock was not free within `lock_wait`
    not_launched, ///< the agent is missing, or could not be started
    invalid,      ///< the request, a profile or the lock folder cannot be used
    refused       ///< the action would break a live stack
};

struct Result {
    Status status = Status::invalid;
    int code = 1;            ///< the agent's exit code. If it gave none: 5 missing, 4 not permitted, else 1
    int signal = 0;          ///< the one that ended the agent
    std::string exit_reason; ///< the agent's last `ocf-exit-reason:`
    std::string message;     ///< the runner's explanation of any status but `exited`
    std::string name;
    std::string out;   ///< the first 10 MiB
    std::string err;   ///< the last 10 MiB
    std::string trace; ///< the last 10 MiB
    bool truncated = false;
    std::chrono::milliseconds timeout{0};
    std::chrono::milliseconds waited{0};
    std::chrono::milliseconds duration{0};
};

enum class Stream : std::uint8_t { out, err, trace };

/// Each is optional, may be called on any thread, and must return soon: it may not throw or wait for an
/// action.
struct Observer {
    std::function<void(Stream, std::string_view)> on_output; ///< the first 10 MiB of each stream
    std::function<void(std::string_view)> on_notice;         ///< warnings, and who holds the lock
    std::function<void(const Result&)> on_done;              ///< once and last, before `wait` returns
};

struct Settings {
    std::string ocf_root;                     ///< default: $OCF_ROOT, or /usr/lib/ocf
    std::string run_folder;                   ///< default: $OCF_RUN_DIR, /run/ocfkit or a private folder
    std::vector<std::string> profile_folders; ///< site overlays; an earlier folder wins
    unsigned most_in_flight = 0;              ///< default: a twelfth of the descriptor limit, up to 1,000
    /// Agents that need not be installed: each ocf:PROVIDER:TYPE with the absolute path of its file.
    std::map<std::string, std::string> agent_files;
};

/// An action that was submitted. Copies refer to the same action, which runs on if all are dropped.
class Action {
public:
    /// Sends the agent's process group SIGTERM, and SIGKILL after 5 s or at the second call.
    void cancel() const;
    [[nodiscard]] bool done() const;
    [[nodiscard]] Result wait() const;

private:
    friend class Executor;
    struct State;
    explicit Action(std::shared_ptr<State> state) : state_(std::move(state)) {}
    std::shared_ptr<State> state_;
};

/// Safe to use from any thread. Conflicting actions of one agent run in the order submitted.
class Executor {
public:
    /// Throws std::runtime_error if a site overlay is faulty.
    explicit Executor(Settings settings = {});
    /// Waits for the actions that were submitted.
    ~Executor();
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;

    Action submit(Request request, Observer observer = {});
    Result run(Request request, Observer observer = {});

private:
    class Workers;
    std::unique_ptr<Workers> workers_;
};

} // namespace ocfkit
