#pragma once

// Takes the locks for an action whose time-out is Pacemaker's, and so runs on while the action waits.

#include "locks/locks.hpp"

#include <ocfkit/runtime/plan.hpp>

namespace ocfkit::runtime {

class GuardedLocks {
public:
    /// Throws InputError for a faulty overlay.
    GuardedLocks(Settings settings, Request request, LockTable::Notify notify);

    /// Returns when the action may run, with this process recorded as its agent. Throws a Refusal: `busy`
    /// if time ran out. The place in the queue is kept even then, for a stop that runs all the same.
    void take();

private:
    using Clock = LockTable::Clock;

    void queue();
    void record_start() const;
    void wait_for_same_instance(const Plan& plan, Claim& claim);

    Host host_;
    Request request_;
    LockTable::Notify notify_;
    LockTable table_;
    Clock::time_point impatient_; ///< from then on, only the same instance holds up a stop or monitor
    Clock::time_point give_up_;
    std::optional<Plan> plan_;
    std::optional<Claim> claim_;
    std::stop_source out_of_time_;
};

} // namespace ocfkit::runtime
