// A wrapper replaces itself with the agent. So Pacemaker's pipes, signals and wait reach the agent itself.
#include <ocfkit/runtime/guarded.hpp>

#include "agent/environment.hpp"
#include "process/capture.hpp"
#include "wrapper/guarded_locks.hpp"

#include <ocfkit/base/system.hpp>
#include <ocfkit/profiles/guarded.hpp>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ocfkit::runtime {
namespace {

using Clock = std::chrono::steady_clock;

constexpr const char* timeout_variable = "OCF_RESKEY_CRM_meta_timeout";

/// Where locks cannot work at all, refusing these would harm a resource that runs well.
constexpr std::string_view harmless_actions = "stop demote monitor notify";

void say(const std::string& text) {
    write_all(STDERR_FILENO, fmt::format("ocf-run: {}\n", printable(text)));
}

OcfCode refuse(OcfCode code, const std::string& reason) {
    write_all(STDERR_FILENO, fmt::format("{}{}\n", exit_reason_prefix, printable(reason)));
    return code;
}

Request request_from_environment(const Wrapper& wrapper, std::string action) {
    Request request{
        .agent = wrapper.agent.text(), .action = std::move(action), .refuse_misspelt_parameters = false};
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        auto name = text.substr(0, text.find('='));
        const auto value = text.substr(std::min(name.size() + 1, text.size()));
        if (name == "OCF_RESOURCE_INSTANCE") {
            request.name = value;
        } else if (name == timeout_variable) {
            if (const auto number = parse_integer(value).value_or(0); number > 0)
                request.timeout = std::min<Milliseconds>(Milliseconds(number), std::chrono::years(1));
        } else if (name.starts_with(parameter_prefix)) {
            name.remove_prefix(parameter_prefix.size());
            if (name.starts_with(meta_prefix))
                request.meta.emplace(name.substr(meta_prefix.size()), value);
            else
                request.parameters.emplace(name, value);
        }
    }
    return request;
}

/// Returns only if the agent cannot be run, with the code that Pacemaker would give that.
OcfCode become(InstalledAgent agent, std::span<char*> arguments) {
    if (environment_variable("OCF_RESOURCE_PROVIDER"))
        ::setenv("OCF_RESOURCE_PROVIDER", agent.name.provider().c_str(), 1);
    std::vector<char*> words{agent.path.data()};
    words.insert(words.end(), arguments.begin(), arguments.end());
    words.push_back(nullptr);
    ::execvp(words[0], words.data());
    const int error = errno;
    const auto code = error == EACCES || error == EPERM     ? OcfCode::err_perm
                      : error == ENOENT || error == ENOTDIR ? OcfCode::err_installed
                                                            : OcfCode::err_generic;
    return refuse(code, fmt::format("cannot run {}: {}", agent.path, error_text(error)));
}

/// Pacemaker needs the metadata more than it needs the profile, so no fault of ours withholds it.
std::string add_profile(const Wrapper& wrapper, const std::string& printed) {
    try {
        const auto agent = profiles::Knowledge(wrapper.profile_folders).learn(wrapper.agent.text(), printed);
        const auto overlay = profiles::overlay_text(agent);
        if (agent.metadata_fault.empty() && !overlay.empty())
            return profiles::with_profile(printed, overlay);
    } catch (const InputError& error) {
        say(fmt::format("warning: the profile is left out: {}", error.what()));
    }
    return printed;
}

/// Unlike the executor, this leaves the agent in our process group, where Pacemaker's SIGKILL finds it.
OcfCode print_metadata(const Wrapper& wrapper, const InstalledAgent& agent, std::span<char*> arguments) {
    std::array<int, 2> ends{};
    const pid_t child = ::pipe2(ends.data(), O_CLOEXEC) == 0 ? ::fork() : -1;
    if (child < 0)
        return become(agent, arguments);
    if (child == 0) {
        ::dup2(ends[1], STDOUT_FILENO);
        ::_exit(to_int(become(agent, arguments)));
    }
    ::close(ends[1]);
    const auto printed = read_all(Descriptor(ends[0]).get(), most_output).value_or("");
    int status = 0;
    const bool exited = ::waitpid(child, &status, 0) == child && WIFEXITED(status);
    const auto code = exited ? OcfCode{WEXITSTATUS(status)} : OcfCode::err_generic;
    const auto answer = code == OcfCode::success ? add_profile(wrapper, printed) : printed;
    return write_all(STDOUT_FILENO, answer) ? code : OcfCode::err_generic;
}

/// Agents plan their TERM and KILL phases by the time-out. A stop that planned past it would be fenced.
void deduct_wait(const Request& request, Clock::time_point began) {
    const auto spent = std::chrono::duration_cast<Milliseconds>(Clock::now() - began);
    if (request.action == "stop" && request.timeout && spent >= std::chrono::seconds(1))
        ::setenv(timeout_variable,
                 std::to_string(std::max(*request.timeout - spent, Milliseconds(1)).count()).c_str(), 1);
}

} // namespace

OcfCode act_as_wrapper(const std::string& path, std::span<char*> arguments) {
    const auto began = Clock::now();
    const auto wrapper = read_wrapper(path);
    if (!wrapper)
        return refuse(OcfCode::err_installed, path + " names no agent; run 'ocf-run guard' again");
    const auto agent = Host({}).find(wrapper->agent);
    if (!agent)
        return refuse(OcfCode::err_installed, wrapper->agent.text() + " is not installed");
    if (arguments.empty())
        return become(*agent, arguments);
    const auto request = request_from_environment(*wrapper, arguments[0]);
    if (request.action == "meta-data")
        return print_metadata(*wrapper, *agent, arguments);

    std::optional<GuardedLocks> locks;
    try {
        if (wrapper->is_later_version)
            throw InputError(path, 2, "a later release wrote this; run 'ocf-run guard' again");
        locks.emplace(Settings{.profile_folders = wrapper->profile_folders}, request, say).take();
    } catch (const std::exception& error) {
        const auto* refusal = dynamic_cast<const Refusal*>(&error);
        const bool busy = refusal != nullptr && refusal->status == Status::busy;
        if (busy ? request.action != "stop" : !is_one_of(request.action, harmless_actions))
            return refuse(OcfCode::err_generic, fmt::format("not run: {}", error.what()));
        say(fmt::format("warning: {} runs without the lock: {}", request.action, error.what()));
    }
    deduct_wait(request, began);
    return become(*agent, arguments);
}

} // namespace ocfkit::runtime
