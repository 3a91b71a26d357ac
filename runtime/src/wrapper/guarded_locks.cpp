#include "wrapper/guarded_locks.hpp"

#include "stack_guard/footprint.hpp"
#include "stack_guard/instance_registry.hpp"

#include <ocfkit/base/system.hpp>

#include <algorithm>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <fcntl.h>
#include <fmt/core.h>
#include <thread>

namespace ocfkit::runtime {
namespace {

using namespace std::chrono_literals;

/// Without Pacemaker nobody has set a limit, and no waiter may kill the agent for being late.
constexpr Milliseconds no_timeout = std::chrono::years(1);

/// The keys that say what the instance is, and not what it merely disturbs.
std::vector<profiles::LockKey> identity_keys(const Plan& plan) {
    const auto kind = [](std::string_view text) { return text.substr(0, text.find(' ')); };
    std::vector<profiles::LockKey> keys;
    for (const auto& key : plan.keys)
        if (!key.subtree && !key.shared &&
            std::ranges::find(plan.identity, kind(key.text), kind) != plan.identity.end())
            keys.push_back(stored_form(key));
    return keys;
}

} // namespace

void LockTable::wait_only_for(Claim& claim, const std::vector<profiles::LockKey>& stored) {
    const std::lock_guard among_threads(joining_);
    std::erase_if(claim.blockers_, [&](const Claim::Blocker& blocker) {
        const auto& theirs = known_.at(blocker.name);
        return theirs.readable && std::ranges::find_first_of(theirs.keys, stored) == theirs.keys.end();
    });
}

void LockTable::end_holders(const Claim& claim, const Notify& notify) const {
    const int folder = claim.folder_->get();
    for (const auto& blocker : claim.blockers_) {
        const auto holder = examine(folder, blocker.name);
        if (!holder)
            continue;
        const auto& record = holder->record;
        // A runner that became its agent acts for Pacemaker, and may be a stop itself.
        if (!record.readable || !record.agent || record.agent->pid == record.runner ||
            record.pid_namespace != own_pid_namespace() ||
            liveness_of(*record.agent, true) != Liveness::alive)
            continue;
        if (!record.ending) {
            notify("warning: killing an agent, because a stop cannot wait: " + describe(blocker, *holder));
            append_ending(
                Descriptor(::openat(folder, blocker.name.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)).get());
        }
        ::kill(-record.agent->pid, SIGKILL);
    }
}

GuardedLocks::GuardedLocks(Settings settings, Request request, LockTable::Notify notify)
    : host_(std::move(settings)), request_(std::move(request)),
      notify_([this, say = std::move(notify)](const std::string& text) {
          say(plan_ ? plan_->secrets.mask(text) : text);
      }),
      table_(host_.settings().run_folder) {
    const auto time = request_.timeout.value_or(request_.lock_wait);
    impatient_ = Clock::now() + time / 3;
    // The others give up just before Pacemaker would kill them, so that they can say why.
    give_up_ =
        Clock::now() + (request_.action == "stop" ? time / 2 : time - std::min<Milliseconds>(time / 10, 1s));
}

void GuardedLocks::take() {
    // Bounds the steps that have a patience of their own: asking for metadata, and joining the queue.
    const std::jthread timer([this](const std::stop_token& done) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_until(lock, done, give_up_, [] { return false; });
        out_of_time_.request_stop();
    });
    try {
        queue();
    } catch (const Refusal& refusal) {
        if (claim_)
            append_agent(claim_->file());
        if (refusal.status == Status::cancelled)
            throw Refusal(Status::busy, "the agent's metadata, or the queue of claims, took too long");
        throw Refusal(refusal.status, plan_ ? plan_->secrets.mask(refusal.what()) : refusal.what());
    }
    if (claim_ && !append_agent(claim_->file()))
        throw Refusal(Status::not_launched, "cannot write to the claim: " + error_text(errno));
    record_start();
}

/// Tells the stack guard of the instance, and asks it nothing: Pacemaker's order is not ours to refuse.
/// No process of ours learns how a stop ends, so the record stays until a monitor finds it stale.
void GuardedLocks::record_start() const {
    if (request_.action != "start" || !plan_ || !plan_->record)
        return;
    try {
        const InstanceRegistry registry(host_.settings().run_folder);
        auto own = *plan_->record;
        own.boot = boot_id();
        own.since = std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
        const auto earlier = registry.with_same_identity(own.footprint);
        registry.add(own);
        for (const auto& record : earlier)
            if (record.readable &&
                compare_instances(own.footprint, record.footprint).kind != Comparison::Kind::unrelated)
                registry.remove(record);
    } catch (const Refusal& refusal) {
        notify_(fmt::format("warning: no record is kept: {}", refusal.what()));
    }
}

void GuardedLocks::queue() {
    for (auto fresh = make_plan(host_, request_, out_of_time_.get_token());;) {
        const auto& plan = plan_.emplace(std::move(fresh));
        const auto purpose =
            fmt::format("{} of {} ({}), as a guarded agent", request_.action, plan.name, request_.agent);
        claim_.reset();
        auto& claim = claim_.emplace(table_.join(plan.keys, plan.secrets.mask(purpose),
                                                 request_.timeout.value_or(no_timeout), give_up_,
                                                 out_of_time_.get_token()));
        try {
            const bool is_urgent = is_one_of(request_.action, "stop monitor");
            if (!table_.await_turn(claim, is_urgent ? impatient_ : give_up_, {}, notify_))
                return;
        } catch (const Refusal& refusal) {
            if (refusal.status != Status::busy || !is_one_of(request_.action, "stop monitor"))
                throw;
            wait_for_same_instance(plan, claim);
            return;
        }
        // Those before us may have made a link or a device that gives this instance another name.
        fresh = make_plan(host_, request_, out_of_time_.get_token());
        if (std::ranges::includes(plan.keys, fresh.keys))
            return;
    }
}

void GuardedLocks::wait_for_same_instance(const Plan& plan, Claim& claim) {
    notify_("warning: a third of the time-out has passed; waiting only for actions on the same instance");
    table_.wait_only_for(claim, identity_keys(plan));
    for (;;) {
        if (request_.action == "stop")
            table_.end_holders(claim, notify_);
        try {
            table_.await_turn(claim, std::min(give_up_, Clock::now() + 50ms), {}, [](const auto&) {});
            return;
        } catch (const Refusal& refusal) {
            if (refusal.status != Status::busy || Clock::now() >= give_up_)
                throw;
        }
    }
}

} // namespace ocfkit::runtime
