#pragma once

#include "run/command.hpp"

#include <ocfkit/runtime/host.hpp>

namespace ocfkit::cli {

/// The test cannot go on, which says nothing about the agent.
class Abandoned : public std::runtime_error {
public:
    Abandoned(int exit_status, const std::string& why) : std::runtime_error(why), status(exit_status) {}

    int status;
};

/// The instance under test. From its construction on, a signal cancels its actions, and no longer ends us.
class Subject {
public:
    /// Throws InputError if a site overlay is faulty.
    explicit Subject(const Command& command);
    ~Subject();
    Subject(const Subject&) = delete;
    Subject& operator=(const Subject&) = delete;

    /// Fixes the instance's name and state folder, and gives the profile's cautions. Throws a Refusal.
    std::vector<std::string> prepare();

    [[nodiscard]] Request request(const std::string& action) const;
    /// Throws Abandoned if we are interrupted, or if the executor does not let the action run.
    Result run(const Request& request);
    /// Several copies at once, each with a run folder and so with locks of its own. Throws Abandoned.
    std::vector<Result> run_unlocked(const Request& request);
    /// For cleaning up: no signal cancels it.
    Result run_to_end(const Request& request);
    /// Throws Abandoned if a signal has asked us to end.
    void heed_interrupt() const;

    bool may_be_running = false; ///< through what we did
    bool may_be_promoted = false;

private:
    struct Interrupts;
    std::vector<Result> attend(const std::vector<Action>& actions);

    std::shared_ptr<Interrupts> interrupts_;
    Request request_;
    runtime::Host host_;
    Executor executor_;
    std::string scratch_folder_;
    std::vector<std::unique_ptr<Executor>> rivals_;
};

/// "exit 7 (OCF_NOT_RUNNING): its reason", or why it gave no code.
std::string ending_in_words(const Result& result);

} // namespace ocfkit::cli
