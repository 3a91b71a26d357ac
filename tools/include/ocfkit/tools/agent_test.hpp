#pragma once

// Checks that an agent keeps the OCF contract: its metadata, and then one instance through its whole life.

#include <ocfkit/runtime/host.hpp>
#include <ocfkit/tools/test_report.hpp>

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

/// The instance under test.
class Subject {
public:
    /// The request's action is not used. A stop request cancels the actions in flight. Throws InputError if a
    /// site overlay is faulty.
    Subject(Request request, const Settings& settings, std::stop_token stop);
    ~Subject();
    Subject(const Subject&) = delete;
    Subject& operator=(const Subject&) = delete;

    /// Fixes the instance's name and state folder, and gives the profile's cautions. It may set HA_RSCTMP
    /// in this process. Throws a Refusal.
    std::vector<std::string> prepare();

    [[nodiscard]] Request request(const std::string& action) const;
    /// Throws Abandoned if we are interrupted, or if the executor does not let the action run.
    Result run(const Request& request);
    /// Several copies at once, each with a run folder and so with locks of its own. Throws Abandoned.
    std::vector<Result> run_unlocked(const Request& request);
    /// For cleaning up: no stop request cancels it.
    Result run_to_end(const Request& request);
    /// Throws Abandoned after a stop request.
    void heed_interrupt() const;

    bool may_be_running = false; ///< through what we did
    bool may_be_promoted = false;

private:
    std::vector<Result> await_all(const std::vector<Action>& actions);

    std::stop_token stop_;
    Request request_;
    runtime::Host host_;
    Executor executor_;
    std::string scratch_folder_;
    std::vector<std::unique_ptr<Executor>> competitors_;
};

struct TestScope {
    bool metadata_only = false;
    int rounds = 5; ///< of parallel starts without the lock
};

/// Adds the checks to the report, and says why if they did not reach their end. Call `leave_stopped` next.
std::optional<Abandoned> run_checks(Subject& subject, const TestScope& scope, TestReport& report);

/// Stops the instance if the checks may have left it running. False if it cannot be stopped.
bool leave_stopped(Subject& subject, TestReport& report);

} // namespace ocfkit::tools
