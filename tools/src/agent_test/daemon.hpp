#pragma once

#include "agent_test/expectations.hpp"
#include "agent_test/pid_files.hpp"

#include <ocfkit/schema/metadata.hpp>

#include <set>

namespace ocfkit::tools {

/// The processes of an instance: those that its start leaves, and that last. The checks hold what the agent
/// says against what they do.
class Daemon : Expectations {
public:
    Daemon(Subject& subject, const schema::Metadata& metadata, Milliseconds settle, TestReport& report);

    /// Takes whatever processes there are for helpers, however long they last.
    void rule_out(const std::string& why);

    /// For a first probe that says "running". If it has started the daemon itself, that is reported.
    bool was_started_by_probe();
    /// Adds the cause to a fault of the monitor after a start, if waiting mends it.
    Fault explain_if_late(const Fault& fault);
    /// After the first start, finds out which processes last. False if the instance does not.
    bool check_started();
    /// After a second start, given the processes before it. False if the instance cannot be put right again.
    bool check_single(const Processes& before, bool start_passed);
    /// After a stop, given the main processes before it. It kills those that survive.
    void check_ended(const Processes& before);
    /// The same as a fault, for a race.
    Fault survivors_among(const Processes& before);

    /// Why the checks of a daemon cannot be made, if so.
    [[nodiscard]] const Fault& why_none() const { return why_none_; }
    /// The daemon's processes now, without their children.
    [[nodiscard]] Processes main_processes() const;
    /// The main processes, apart from the `known` ones, that are left once new processes had time to end.
    [[nodiscard]] Processes lasting_newcomers(const Processes& known) const;
    /// As they were after the first start.
    [[nodiscard]] const PidFiles& pid_files() const { return pid_files_; }

private:
    [[nodiscard]] Processes lasting(const std::function<Processes()>& look) const;
    void check_readiness(bool listened_at_once);

    Milliseconds settle_;
    std::vector<std::string> hints_; ///< of where a pid file is
    std::time_t began_ = std::time(nullptr) - 1;
    Fault why_none_;
    bool is_ruled_out_ = false;
    std::set<std::string> names_; ///< of the main processes
    PidFiles pid_files_;
};

} // namespace ocfkit::tools
