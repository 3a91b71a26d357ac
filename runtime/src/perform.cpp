#include "perform.hpp"

#include "agent/environment.hpp"
#include "long_wait.hpp"
#include "process/capture.hpp"
#include "process/child.hpp"
#include "stack_guard/stack_guard.hpp"

#include <ocfkit/runtime/interpreter.hpp>
#include <ocfkit/runtime/runner.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::runtime {
namespace {

using Clock = LockTable::Clock;

Milliseconds since(Clock::time_point start) {
    return std::chrono::duration_cast<Milliseconds>(Clock::now() - start);
}

class ActionRun {
public:
    ActionRun(Context& context, const Request& request, const Observer& observer, const Controls& controls,
              Result& result)
        : context_(context), request_(request), observer_(observer), controls_(controls), result_(result),
          plan_(make_plan(context.host, request, controls.cancel)) {}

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
            if (controls_.cancel.stop_requested())
                throw Refusal(Status::cancelled, "cancelled before it began");
            if (stack_guard_)
                consult_stack_guard([this] { stack_guard_->admit(*claim_); });
        } catch (const Refusal& refusal) {
            if (result_.waited.count() == 0 && refusal.status != Status::refused)
                result_.waited = since(began);
            throw Refusal(refusal.status, mask(refusal.what()));
        }
        run_agent();
    }

private:
    [[nodiscard]] std::string mask(const std::string& text) const {
        return plan_.secrets.mask(stack_guard_ ? stack_guard_->mask(text) : text);
    }

    void notify(const std::string& text) const {
        if (observer_.on_notice)
            observer_.on_notice(mask(text));
    }

    /// Under `force`, not even records that cannot be read or written stand in the way.
    void consult_stack_guard(const std::function<void()>& step) {
        try {
            step();
        } catch (const Refusal& refusal) {
            if (!request_.force)
                throw;
            stack_guard_.reset();
            notify(fmt::format("warning: no record is kept: {}", refusal.what()));
        }
    }

    /// Adds the keys of the instances that the guard may ask or stop. True if any was new.
    bool add_guard_keys(std::vector<profiles::LockKey>& keys) {
        if (plan_.record)
            consult_stack_guard(
                [this] { stack_guard_.emplace(context_, request_, *plan_.record, observer_, controls_); });
        return stack_guard_ && add_keys(keys, stack_guard_->keys());
    }

    /// A claim never grows. To take more keys it queues anew with all of them, so nothing can deadlock.
    void take_locks(Clock::time_point give_up) {
        auto& locks = context_.locks;
        auto keys = plan_.keys;
        controls_.before_joining();
        try {
            if (!request_.force)
                add_guard_keys(keys); // an early look mostly saves queueing twice
        } catch (const Refusal&) {    // NOLINT(bugprone-empty-catch): the look under the lock decides
        }
        for (;;) {
            const auto purpose =
                fmt::format("{} of {} ({})", request_.action, plan_.name, plan_.agent.name.text());
            auto& claim = claim_.emplace(
                locks.join(keys, plan_.secrets.mask(purpose), plan_.timeout, give_up, controls_.cancel));
            controls_.after_joining();
            if (locks.await_turn(claim, give_up, controls_.cancel,
                                 [this](const auto& text) { notify(text); })) {
                // Those before us may have made a link or a device that gives this instance another name.
                plan_ = make_plan(context_.host, request_, controls_.cancel);
                result_.name = plan_.name;
            }
            if (!add_keys(keys, plan_.keys) && !add_guard_keys(keys))
                return;
            claim_.reset();
        }
    }

    ChildExit launch(Capture& capture) {
        if (stack_guard_) // it may have run other agents under the claim
            append_timeout(claim_->file(), plan_.timeout);
        try {
            return run_child(
                {.command = {plan_.agent.path, request_.action},
                 .environment = full_environment(plan_.variables),
                 .folder = request_.working_folder,
                 .timeout = plan_.timeout,
                 .trace = request_.trace,
                 .claim = claim_ ? claim_->file() : -1,
                 .keeper = claim_ ? &context_.keeper : nullptr,
                 .cancel = controls_.cancel,
                 .kill = controls_.kill,
                 .on_output = [&](Stream stream, std::string_view piece) { capture.feed(stream, piece); }});
        } catch (const Refusal& refusal) {
            return {refusal.status, refusal.code, refusal.signal, refusal.what()};
        }
    }

    void run_agent() {
        if (claim_)
            make_state_folder(plan_.variables);
        Capture capture(plan_.secrets, observer_);
        const auto began = Clock::now();
        auto ending = launch(capture);
        // The fault is this host's, whereas OCF_ERR_CONFIGURED would keep the instance from all others too.
        const bool misses_secret =
            !plan_.secret_fault.empty() && ending.status == Status::exited &&
            (ending.code == OcfCode::err_args || ending.code == OcfCode::err_configured);
        if (misses_secret)
            ending.code = OcfCode::err_installed;
        if (stack_guard_)
            stack_guard_->conclude(ending.status, to_int(ending.code));
        result_.duration = since(began);
        if (claim_ && ending.survivors)
            claim_->leave_to_agent();
        claim_.reset();
        capture.finish(result_);
        result_.status = ending.status;
        result_.code = to_int(ending.code);
        result_.signal = ending.signal;
        result_.message = std::move(ending.message);
        if (misses_secret)
            result_.exit_reason = plan_.secret_fault;
        if (ending.status == Status::exited)
            explain_surprises();
    }

    void explain_surprises() const {
        const bool turned_down =
            result_.code == OcfCode::err_args || result_.code == OcfCode::err_unimplemented;
        if (plan_.unlisted_action && turned_down)
            notify(*plan_.unlisted_action);
        // These are the codes of env, and of a shell, for a #! line that the kernel took and they cannot.
        if (constexpr int not_found = 127; result_.code == not_found || result_.code == OcfCode::err_args)
            if (const auto fault = interpreter_fault(plan_.agent.path))
                notify(fmt::format("{}: {}", plan_.agent.path, *fault));
        if (request_.trace && result_.trace.empty())
            notify("the agent wrote no trace; those that use the OCF shell library do");
    }

    Context& context_;
    const Request& request_;
    const Observer& observer_;
    const Controls& controls_;
    Result& result_;
    Plan plan_;
    std::optional<Claim> claim_;
    std::optional<StackGuard> stack_guard_;
};

} // namespace

Result perform(Context& context, const Request& request, const Observer& observer, const Controls& controls) {
    Result result{.name = request.name};
    try {
        ActionRun(context, request, observer, controls, result).run();
    } catch (const Refusal& refusal) {
        result.status = refusal.status;
        result.code = to_int(refusal.code);
        result.signal = refusal.signal;
        result.message = refusal.what();
    } catch (const std::exception& error) { // out of memory, threads or descriptors
        result.status = Status::not_launched;
        result.message = error.what();
    }
    return result;
}

Runner::Runner(Settings settings)
    : context_(std::make_unique<Context>(std::move(settings), PipeKeeper::Start::when_needed)) {}

Runner::~Runner() = default;

Result Runner::run(const Request& request, const Observer& observer, const Cancellation& cancellation) {
    long_wait_hook = &cancellation.before_long_wait;
    auto result = perform(*context_, request, observer, {cancellation.cancel, cancellation.kill});
    long_wait_hook = nullptr;
    return result;
}

} // namespace ocfkit::runtime
