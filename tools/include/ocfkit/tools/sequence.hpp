#pragma once

// Runs a resource of a cluster configuration on this host: up, down, or one action on each member.

#include <ocfkit/lint/plan.hpp>
#include <ocfkit/runtime/host.hpp>

namespace ocfkit::tools {

struct SequenceRequest {
    Request request; ///< the action, which may be `up` or `down`, and options that beat the configuration
    std::string resource; ///< a group or a clone stands for its members
    std::string node;     ///< by default the host's name

    [[nodiscard]] bool is_up_or_down() const { return request.action == "up" || request.action == "down"; }
};

/// Reads and checks a configuration. If that has errors, `on_error` hears each, and UnsafeConfiguration is
/// thrown. Also throws InputError.
lint::Plan plan_sequence(const std::vector<std::string>& files, const SequenceRequest& asked,
                         runtime::Host& host, const std::function<void(const lint::Finding&)>& on_error);

/// The actions that the sequence runs if no probe spares it one, in their order.
std::vector<Request> planned_requests(const SequenceRequest& asked, const lint::Plan& plan);

struct SequenceStep {
    Request request;
    Result result;
};

struct SequenceOutcome {
    Result deciding{.status = Status::exited,
                    .code =
                        to_int(schema::OcfCode::success)}; ///< the result that stands for the whole sequence
    std::string message;                                   ///< why it did not reach its end
    std::vector<SequenceStep> steps;                       ///< without the probes that could run
};

/// The caller runs each action, so that it can show the output and cancel it. All members must be set.
struct SequenceCallbacks {
    std::function<Result(const Request&)> run;
    std::function<Result(const Request&)> probe;
    std::function<bool()> is_interrupted; ///< asked before each step, but not while `up` is undone
    std::function<void(const SequenceStep&)> on_step;
    std::function<void(const std::string&)> on_remark; ///< why a step is left out
};

SequenceOutcome run_sequence(const SequenceRequest& asked, const lint::Plan& plan, runtime::Host& host,
                             const SequenceCallbacks& callbacks);

} // namespace ocfkit::tools
