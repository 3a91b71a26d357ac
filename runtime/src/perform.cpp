#include "perform.hpp"

#include "capture.hpp"
#include "child.hpp"
#include "environment.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::runtime {
namespace {

using Clock = LockTable::Clock;

Milliseconds since(Clock::time_point start) {
    return std::chrono::duration_cast<Milliseconds>(Clock::now() - start);
}

class Performance {
public:
    Performance(Facilities& facilities, const Request& request, const Observer& observer,
                const Controls& controls, Result& result)
        : facilities_(facilities), request_(request), observer_(observer), controls_(controls),
          result_(result), plan_(make_plan(facilities.host, request, controls.cancel)) {}

    void run() {
        result_.name = plan_.name;
        result_.timeout = plan_.timeout;
        for (const auto& warning : plan_.warnings)
            notify("warning: " + warning);
        const auto began = Clock::now();
        try {
            if (!plan_.keys.empty())
                take_locks(began + std::min<Milliseconds>(request_.lock_wait, std::chrono::years(100)));
            result_.waited = since(began);
        } catch (const Refusal& refusal) {
            result_.waited = since(began);
            throw Refusal(refusal.status, plan_.secrets.mask(refusal.what()));
        }
        if (controls_.cancel.stop_requested())
            throw Refusal(Status::cancelled, "cancelled before it began");
        run_agent();
    }

private:
    void notify(const std::string& text) const {
        if (observer_.on_notice)
            observer_.on_notice(plan_.secrets.mask(text));
    }

    void take_locks(Clock::time_point give_up) {
        auto& locks = facilities_.locks;
        controls_.before_joining();
        for (;;) {
            const auto purpose =
                fmt::format("{} of {} ({})", request_.action, plan_.name, plan_.agent.name.text());
            auto& claim = claim_.emplace(locks.join(plan_.keys, plan_.secrets.mask(purpose), plan_.timeout,
                                                    give_up, controls_.cancel));
            controls_.after_joining();
            if (!locks.await_turn(claim, give_up, controls_.cancel,
                                  [this](const auto& text) { notify(text); }))
                return;
            // Those before us may have made a link or a device that gives this instance another name.
            auto fresh = make_plan(facilities_.host, request_, controls_.cancel);
            if (std::ranges::includes(plan_.keys, fresh.keys))
                return;
            claim_.reset();
            plan_ = std::move(fresh);
            result_.name = plan_.name;
        }
    }

    void run_agent() {
        if (claim_)
            make_state_folder(plan_.variables);
        Capture capture(plan_.secrets, observer_);
        const auto began = Clock::now();
        auto ending = run_child(
            {.program = plan_.agent.path,
             .argument = request_.action,
             .environment = full_environment(plan_.variables),
             .timeout = plan_.timeout,
             .trace = request_.trace,
             .claim = claim_ ? claim_->file() : -1,
             .keeper = claim_ ? &facilities_.keeper : nullptr,
             .cancel = controls_.cancel,
             .kill = controls_.kill,
             .on_output = [&](Stream stream, std::string_view piece) { capture.feed(stream, piece); }});
        result_.duration = since(began);
        if (claim_ && ending.survivors)
            claim_->leave_to_agent();
        claim_.reset();
        capture.finish(result_);
        result_.status = ending.status;
        result_.code = ending.code;
        result_.signal = ending.signal;
        result_.message = std::move(ending.message);
        if (ending.status == Status::exited)
            explain_surprises();
    }

    void explain_surprises() const {
        const bool turned_down =
            result_.code == 2 || result_.code == 3; // OCF_ERR_ARGS, OCF_ERR_UNIMPLEMENTED
        if (!plan_.action_doubt.empty() && turned_down)
            notify(plan_.action_doubt);
        if (request_.trace && result_.trace.empty())
            notify("the agent wrote no trace; those that use the OCF shell library do");
    }

    Facilities& facilities_;
    const Request& request_;
    const Observer& observer_;
    const Controls& controls_;
    Result& result_;
    Plan plan_;
    std::optional<Claim> claim_;
};

} // namespace

Result perform(Facilities& facilities, const Request& request, const Observer& observer,
               const Controls& controls) {
    Result result{.name = request.name};
    try {
        Performance(facilities, request, observer, controls, result).run();
    } catch (const Refusal& refusal) {
        result.status = refusal.status;
        result.code = refusal.code;
        result.signal = refusal.signal;
        result.message = refusal.what();
    } catch (const std::exception& error) { // out of memory, threads or descriptors
        result.status = Status::not_launched;
        result.message = error.what();
    }
    return result;
}

} // namespace ocfkit::runtime
