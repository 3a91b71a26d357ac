#include <ocfkit/tools/sequence.hpp>

#include "sequence/requests.hpp"

#include <ocfkit/runtime/stacks.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <ranges>

namespace ocfkit::tools {
namespace {

using lint::PlannedStep;
using runtime::Health;
using runtime::health_of;
using Reason = PlannedStep::Reason;

bool succeeded(const Result& result) {
    return result.status == Status::exited && result.code == schema::OcfCode::success;
}

/// Whether there is anything of this step to undo. A probe that cannot tell shows nothing.
bool is_in_effect(const PlannedStep& step, Health health) {
    return step.promote ? is_promoted(health) : health != Health::stopped && health != Health::unknown;
}

class Sequence {
public:
    Sequence(const SequenceRequest& asked, const lint::Plan& plan, runtime::Host& host,
             const SequenceCallbacks& callbacks)
        : asked_(asked), steps_(plan.steps()), host_(host), callbacks_(callbacks) {}

    void up() {
        std::vector<const PlannedStep*> begun;
        for (const auto& step : steps_)
            if (step.reason != Reason::dependant && (is_interrupted() || !bring_up(step, begun))) {
                undo(begun);
                return;
            }
    }

    void down() {
        const auto to_end = steps_to_end();
        std::vector<std::string> users(steps_.size()); // for each step, one that runs on and waits for it
        // All is probed first, so that a refusal changes nothing.
        for (auto at = steps_.size(); at-- > 0 && !asked_.request.force;) {
            if (is_interrupted())
                return;
            if (!to_end[at] && users[at].empty() && is_in_effect(steps_[at], health_of(probe(steps_[at]))))
                users[at] = id_at(at);
            keep_awaited(at, users);
            if (steps_[at].reason == Reason::named && !users[at].empty() &&
                health_of(probe(steps_[at])) != Health::stopped) {
                fail({.status = Status::refused},
                     fmt::format("refused: {} is running, and needs {}. Take that down first, have "
                                 "--cascade do so, or override with --force",
                                 users[at], id_at(at)));
                return;
            }
        }
        for (auto at = steps_.size(); at-- > 0;) {
            if (to_end[at] && !users[at].empty())
                callbacks_.on_remark(
                    fmt::format("{} is left as it is, since {} needs it", id_at(at), users[at]));
            else if (to_end[at] && (is_interrupted() || !take_down(at, users)))
                return;
            keep_awaited(at, users);
        }
    }

    void each(const std::string& action) {
        auto members = steps_;
        if (runs_backwards(action))
            std::ranges::reverse(members);
        for (const auto& step : members) {
            if (is_interrupted())
                return;
            const auto result = run(step, action, asked_.request.cascade);
            outcome.deciding = result;
            if (!succeeded(result) && (action != "monitor" || health_of(result) != Health::promoted))
                return;
        }
    }

    SequenceOutcome outcome;

private:
    [[nodiscard]] const std::string& id_at(std::size_t at) const { return steps_[at].resource->id; }

    void fail(Result result, std::string message) {
        outcome.deciding = std::move(result);
        outcome.message = std::move(message);
    }

    void fail(const PlannedStep& step, std::string_view action, const Result& result) {
        fail(result, fmt::format("{} of {} ended at the {} of {}", asked_.request.action, asked_.resource,
                                 action, step.resource->id));
    }

    bool is_interrupted() {
        const bool interrupted = callbacks_.is_interrupted();
        if (interrupted)
            fail({.status = Status::cancelled}, "interrupted");
        return interrupted;
    }

    void report(const Request& request, const Result& result) {
        callbacks_.on_step(outcome.steps.emplace_back(SequenceStep{request, result}));
    }

    Result run(const PlannedStep& step, const std::string& action, bool cascade = false) {
        auto request = request_for(asked_, *step.resource, action);
        request.cascade = cascade;
        auto result = callbacks_.run(request);
        report(request, result);
        return result;
    }

    Result probe(const PlannedStep& step) {
        return callbacks_.probe(request_for(asked_, *step.resource, "monitor"));
    }

    bool leave_running(const PlannedStep& step) {
        const auto start = request_for(asked_, *step.resource, "start");
        try {
            if (!start.force)
                runtime::check_is_as_started(host_, start);
        } catch (const runtime::Refusal& refusal) {
            const Result result{.status = refusal.status, .message = refusal.what(), .name = start.name};
            report(start, result);
            fail(step, "start", result);
            return false;
        }
        callbacks_.on_remark(
            fmt::format("{} is already {}", start.name, step.promote ? "promoted" : "running"));
        return true;
    }

    bool bring_up(const PlannedStep& step, std::vector<const PlannedStep*>& begun) {
        const auto probed = probe(step);
        if (probed.status != Status::exited) {
            report(request_for(asked_, *step.resource, "monitor"), probed);
            fail(step, "probe", probed);
            return false;
        }
        const auto health = health_of(probed);
        if (health == Health::promoted || (health == Health::running && !step.promote))
            return leave_running(step);
        const std::string action = step.promote ? "promote" : "start";
        const auto result = run(step, action);
        // A start that says "not installed" or "not configured" has done nothing, and its stop would fail
        // too.
        const bool only_waited =
            result.status == Status::cancelled && result.signal == 0 && result.duration.count() == 0;
        if (!only_waited && !runtime::never_began(result.status, result.code) && !is_in_effect(step, health))
            begun.push_back(&step);
        if (!succeeded(result))
            fail(step, action, result);
        return succeeded(result);
    }

    void undo(const std::vector<const PlannedStep*>& begun) {
        for (const auto* step : std::views::reverse(begun))
            if (!succeeded(run(*step, step->promote ? "demote" : "stop"))) {
                outcome.message +=
                    fmt::format("; undoing it failed at {}, so all beneath that runs on", step->resource->id);
                return;
            }
        outcome.message += begun.empty() ? "; nothing was changed" : "; what it had started is stopped again";
    }

    /// Those of `up`, their resources' promotions, and with --cascade all that waits for a named one.
    [[nodiscard]] std::vector<bool> steps_to_end() const {
        std::vector<bool> to_end(steps_.size());
        std::vector<bool> above_named(steps_.size());
        std::set<const lint::PlannedResource*> ending;
        for (std::size_t at = 0; at < steps_.size(); ++at) {
            const auto& step = steps_[at];
            above_named[at] =
                step.reason == Reason::named ||
                std::ranges::any_of(step.awaited, [&](auto lower) { return above_named[lower]; });
            if (step.reason != Reason::dependant || (asked_.request.cascade && above_named[at]))
                ending.insert(step.resource.get());
            to_end[at] = ending.contains(step.resource.get());
        }
        return to_end;
    }

    void keep_awaited(std::size_t at, std::vector<std::string>& users) const {
        for (const auto lower : steps_[at].awaited)
            if (users[lower].empty())
                users[lower] = users[at];
    }

    /// False if the sequence must end here.
    bool take_down(std::size_t at, std::vector<std::string>& users) {
        const auto& step = steps_[at];
        if ((step.promote || step.reason == Reason::dependant) && !is_in_effect(step, health_of(probe(step))))
            return true;
        // What is merely needed may serve others, and those are not ours to stop.
        const bool is_only_needed = std::ranges::any_of(steps_, [&](const PlannedStep& other) {
            return other.resource == step.resource && other.reason == Reason::needed;
        });
        const std::string action = step.promote ? "demote" : "stop";
        const auto result = run(step, action, asked_.request.cascade && !is_only_needed);
        if (result.status == Status::refused && is_only_needed) {
            users[at] = id_at(at);
            return true;
        }
        if (!succeeded(result))
            fail(step, action, result);
        return succeeded(result);
    }

    const SequenceRequest& asked_;
    const std::vector<PlannedStep>& steps_;
    runtime::Host& host_;
    const SequenceCallbacks& callbacks_;
};

} // namespace

SequenceOutcome run_sequence(const SequenceRequest& asked, const lint::Plan& plan, runtime::Host& host,
                             const SequenceCallbacks& callbacks) {
    Sequence sequence(asked, plan, host, callbacks);
    if (asked.request.action == "up")
        sequence.up();
    else if (asked.request.action == "down")
        sequence.down();
    else
        sequence.each(asked.request.action);
    return std::move(sequence.outcome);
}

} // namespace ocfkit::tools
