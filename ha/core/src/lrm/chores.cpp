// Restarts and clean-ups that an operator has asked for. A service's chores are done one at a time, in the
// order of the manager status, so the copies of a clone restart in turn.

#include "work.hpp"

#include <algorithm>

namespace ocfkit::ha {

void Lrm::Work::take_chores() {
    static const std::vector<Chore> none;
    ByName<const Chore*> first;
    for (const auto& chore : manager_status ? manager_status->chores : none)
        first.try_emplace(chore.service, &chore);
    for (auto& [name, job] : stacks.jobs) {
        const auto found = first.find(name);
        if (found != first.end() && found->second->nodes.contains(settings.node)) {
            if (std::exchange(job.chore, found->second->uid) != found->second->uid)
                begin_chore(job, *found->second);
        } else if (job.chore != 0) {
            job.chore = job.chore_done = 0;
            for (auto& unit : job.units)
                unit.must_restart = false;
            stacks.invalidate();
            mark_dirty_around(job);
        }
    }
}

void Lrm::Work::begin_chore(Job& job, const Chore& chore) {
    const bool restarts = chore.kind == Chore::Kind::restart;
    for (auto& unit : job.units)
        unit.must_restart = restarts && (chore.resource.empty() || chore.resource == unit.resource->id) &&
                            unit.state != ResourceState::stopped;
    if (!restarts) {
        job.history = {};
        job.leaves_until = job.not_before = Instant::min();
        job.failures = 0;
        job.copy_failed = false;
        job.chore_done = chore.uid;
        if (!job.has_failed_stop())
            job.failure.clear();
        if (!job.desired.is_unmanaged)
            allow_another_stop(job);
    }
    stacks.invalidate();
    mark_dirty_around(job);
}

/// A restart is called off where it would wait for ever, and keep down what it has stopped above.
void Lrm::Work::pursue_chore(Job& job) {
    if (job.chore == job.chore_done)
        return;
    const auto cannot_stop = [&](const Unit& unit) {
        return job.is_unmanaged || unit.state == ResourceState::stuck ||
               lrm::Stacks::lies_under_unmanaged(unit) ||
               lrm::Stacks::lies_under_failed_stop(unit, Level::running);
    };
    for (auto& unit : job.units)
        if (unit.must_restart && cannot_stop(unit)) {
            unit.must_restart = false;
            log(LogEntry::Level::warning, job,
                "the restart of " + unit.resource->id + " is called off: it cannot be stopped now");
            stacks.invalidate();
            mark_dirty_around(job);
        }
    // One that waits for an earlier definition to stop has never run, so there is nothing to restart.
    const auto is_back = [&](const Unit& unit) {
        if (!unit.is_obsolete && stacks.is_shadowed(unit))
            return true;
        return !unit.must_restart && unit.step <= Step::notify &&
               (unit.is_at(job.min_level) || (unit.may_be_active() && cannot_stop(unit)));
    };
    if (job.copy_failed || job.has_failed_stop() || job.is_unmanaged ||
        std::ranges::all_of(job.units, is_back))
        job.chore_done = job.chore;
}

} // namespace ocfkit::ha
