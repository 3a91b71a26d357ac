#pragma once

#include "agent_test/shell_errors.hpp"

#include <ocfkit/runtime/host.hpp>

namespace ocfkit::tools {

/// The test cannot go on, which says nothing about the agent.
class Abandoned : public std::runtime_error {
public:
    enum class Cause : std::uint8_t {
        interrupted,
        busy,
        invalid,
        refused,
        not_launched,
        no_scratch_folder,
        internal
    };

    Abandoned(Cause by, const std::string& why, int ocf_code = 0)
        : std::runtime_error(why), cause(by), code(ocf_code) {}

    Cause cause;
    int code; ///< for `not_launched`
};

/// What the profile says of the instance.
struct Traits {
    std::vector<std::string> cautions;
    bool is_address = false;
};

/// The instance under test.
class Subject {
public:
    using Tracer = std::function<void(std::string_view)>; ///< gets lines, if the request asks for a trace

    /// The request's action is not used. A stop request cancels the actions in flight. Throws InputError if a
    /// site overlay is faulty.
    Subject(Request request, const Settings& settings, std::stop_token stop, Tracer tracer);
    ~Subject();
    Subject(const Subject&) = delete;
    Subject& operator=(const Subject&) = delete;

    /// Fixes the instance's name and state folder. It may set HA_RSCTMP here. Throws a Refusal.
    Traits prepare();

    /// Empty if there is no such agent.
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] Request request(const std::string& action) const;
    /// Throws Abandoned if we are interrupted, or if the executor does not let the action run.
    Result run(const Request& request);
    /// Several copies at once, each with a run folder and so with locks of its own. Throws Abandoned.
    std::vector<Result> run_unlocked(const Request& request);
    /// For cleaning up: no stop request cancels it.
    Result run_to_end(const Request& request);
    /// Throws Abandoned after a stop request.
    void heed_interrupt() const;
    /// False if the condition does not come true in time. Throws Abandoned.
    bool await(const std::function<bool()>& condition, Milliseconds limit) const;
    /// It ends with this object. Throws Abandoned.
    const std::string& scratch_folder();

    bool may_be_running = false; ///< through what we did
    bool may_be_promoted = false;
    std::string working_folder = "/";
    ShellErrors shell_errors; ///< of the actions so far

private:
    std::vector<Result> await_all(const Request& request, const std::vector<Action>& actions);
    Result finish(const Request& request, const Action& action);

    std::stop_token stop_;
    Tracer tracer_;
    Request request_;
    runtime::Host host_;
    Executor executor_;
    std::string path_;
    std::string scratch_folder_;
    std::vector<std::unique_ptr<Executor>> competitors_;
};

bool is_probe(const Request& request);

/// "7 (OCF_NOT_RUNNING), saying 'its reason'", or why it gave no code.
std::string ending_in_words(const Result& result);

} // namespace ocfkit::tools
