#include "work.hpp"

#include <ocfkit/base/assert.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <iterator>

namespace ocfkit::ha {

using lrm::Job;
using lrm::Step;
using lrm::Unit;

void Lrm::Work::log(LogEntry::Level level, const Job& job, std::string text, Milestone::Kind milestone) {
    output.log_entries.push_back({level, job.name, std::move(text), {milestone}});
}

/// What lies on a job depends on it, and what lies beneath waits for it, at any height.
void Lrm::Work::mark_dirty_around(const Job& job) {
    mark_dirty(job);
    const auto spread = [&](std::vector<Unit::Link> Unit::* links) {
        std::set<const Job*> seen{&job};
        for (std::vector<const Job*> open{&job}; !open.empty();) {
            const auto* from = open.back();
            open.pop_back();
            for (const auto& unit : from->units)
                for (const auto& link : unit.*links)
                    if (seen.insert(link.unit->job).second) {
                        mark_dirty(*link.unit->job);
                        open.push_back(link.unit->job);
                    }
        }
    };
    spread(&Unit::uppers);
    spread(&Unit::lowers);
    if (const auto affinity = deployment->affinities.services.find(job.name);
        affinity != deployment->affinities.services.end())
        dirty.insert(affinity->second.apart.begin(), affinity->second.apart.end());
}

void Lrm::Work::take_desired_states() {
    static const ManagerStatus empty;
    const lrm::DesiredStates desired_states(*deployment, manager_status ? *manager_status : empty,
                                            settings.node);
    // A deleted service's record needs an answer, even from a daemon that never knew the service.
    if (manager_status)
        for (const auto& [name, record] : manager_status->services)
            if (record.node == settings.node || record.target == settings.node ||
                record.sweep_node == settings.node)
                stacks.jobs[name].name = name;
    take_chores(); // first, since a clean-up ends the halt that a new uid would meet
    for (auto& [name, job] : stacks.jobs)
        take_desired_state(job, desired_states.of(name));
}

void Lrm::Work::assert_is_safe(const Unit& unit, Step step) const {
    OCFKIT_ASSERT(unit.step == Step::none, "a resource has one action at a time");
    OCFKIT_ASSERT(step <= Step::monitor || !unit.job->is_unmanaged,
                  "what is not managed is only probed and monitored");
    if (step == Step::start || step == Step::promote || step == Step::migrate_from) {
        OCFKIT_ASSERT(lrm_mode == LrmMode::manage, "only a member of the cluster activates a resource");
        OCFKIT_ASSERT(stacks.support_beneath(unit) == lrm::Support::firm,
                      "a resource is activated only while all beneath it is up");
    }
    OCFKIT_ASSERT(step != Step::stop || stacks.active_upper(unit, Level::running) == nullptr,
                  "a resource stops only after all that lies on it");
}

void Lrm::Work::launch(Unit& unit, Step step, Pool pool) {
    assert_is_safe(unit, step);
    auto& job = *unit.job;
    if (step > Step::notify)
        log(LogEntry::Level::info, job,
            fmt::format("{} {}: {}", action_of(step), unit.resource->id, why(unit, step)));
    if (step == Step::reload)
        unit.before_reload = unit.running_as;
    if (step == Step::start || step == Step::reload)
        unit.running_as = unit.resource;
    if (step == Step::start || step == Step::promote)
        job.is_repairing = false;
    if (step == Step::promote)
        unit.may_be_promoted = true;

    RunAgent action{++last_id, unit.running_as, std::string(action_of(step))};
    if (step == Step::reload)
        action.action = unit.resource->reload_action;
    if (step == Step::monitor)
        action.interval = std::max(unit.resource->monitor_interval, Milliseconds(1000));
    if (step == Step::monitor && unit.resource->is_promotable)
        action.meta["role"] = unit.state == ResourceState::promoted ? "Promoted" : "Unpromoted";
    if (step == Step::migrate_to || step == Step::migrate_from) {
        action.meta["migrate_source"] = step == Step::migrate_to ? settings.node : job.desired.peer;
        action.meta["migrate_target"] = step == Step::migrate_to ? job.desired.peer : settings.node;
    }
    if (job.is_clone() && unit.resource->wants_notifications)
        describe_copies(unit, step, action);
    unit.step = step;
    stacks.invalidate();
    running_actions[action.id] = {&unit, pool};
    ++running_in_pool[pool];
    output.actions.push_back(std::move(action));
}

void Lrm::Work::reconcile(Job& job) {
    const std::array room{settings.most_actions * (lrm_mode == LrmMode::stop_all ? 4 : 1),
                          (settings.most_actions + 1) / 2};
    set_levels(job);
    pursue_chore(job);
    if (now >= job.next_stop) {
        job.next_stop = never;
        if (lrm_mode == LrmMode::stop_all)
            allow_another_stop(job);
    }
    auto wake = std::min(job.not_before > now ? job.not_before : never, job.next_stop);
    for (auto& unit : job.units) {
        const auto step = announce(unit, next_step(unit));
        const bool is_urgent = job.desired.uid != 0 || job.is_clone() || lrm_mode == LrmMode::stop_all;
        const auto pool = (step == Step::monitor && !unit.is_suspect) || (step == Step::probe && !is_urgent)
                              ? checks
                              : changes;
        if (step != Step::none && running_in_pool[pool] < room[pool])
            launch(unit, step, pool);
        else if (step != Step::none)
            starved[pool].insert(job.name);
        else if (unit.next_monitor > now)
            wake = std::min(wake, unit.next_monitor);
        if (unit.notices.own && unit.notices.patience_ends > now)
            wake = std::min(wake, unit.notices.patience_ends);
        if (stacks.is_shadowed(unit))
            shadowed.insert(job.name);
    }
    wake = std::min(wake, report_failures(job));
    if (wake != job.wake) {
        timers.erase({std::exchange(job.wake, wake), job.name});
        if (wake != never)
            timers.insert({wake, job.name});
    }
    report(job);
    if (job.service == nullptr && job.units.empty() && job.desired.uid == 0) {
        timers.erase({job.wake, job.name});
        reports_version += reports.erase(job.name) + failures.erase(job.name);
        stacks.jobs.erase(std::string(job.name));
    }
}

void Lrm::Work::reconcile_all() {
    const auto reconcile_by_name = [&](const std::string& name) {
        if (const auto job = stacks.jobs.find(name); job != stacks.jobs.end())
            reconcile(job->second);
    };
    while (!timers.empty() && timers.begin()->first <= now) {
        auto& job = stacks.jobs.at(timers.extract(timers.begin()).value().second);
        job.wake = never;
        mark_dirty(job);
    }
    do {
        while (!dirty.empty())
            reconcile_by_name(dirty.extract(dirty.begin()).value());
        for (const auto pool : {changes, checks})
            for (auto& waiting = starved[pool]; !waiting.empty();) {
                const auto next = waiting.upper_bound(last_served[pool]);
                const auto name = waiting.extract(next != waiting.end() ? next : waiting.begin()).value();
                reconcile_by_name(name);
                if (waiting.contains(name))
                    break;
                last_served[pool] = name;
            }
    } while (!dirty.empty());
}

/// What is left without a failed stop of its own, such as the lowers of an ignored service, is no reason to
/// be fenced.
bool Lrm::Work::needs_fencing() const {
    const auto is_stuck = [&](const std::string& name) { return stacks.jobs.at(name).has_failed_stop(); };
    return !not_stopped.empty() && (!running_actions.empty() || std::ranges::any_of(not_stopped, is_stuck));
}

Lrm::Lrm(Settings settings) : work_(std::make_unique<Work>(std::move(settings))) {}
Lrm::~Lrm() = default;

void Lrm::configure(const std::shared_ptr<const Deployment>& deployment) {
    if (deployment == work_->deployment)
        return;
    ByName<std::string> digests;
    for (const auto& [name, job] : work_->stacks.jobs)
        if (job.service != nullptr)
            digests[name] = job.service->digest;
    work_->stacks.configure(deployment, [&](const Job& job) { return work_->was_ignored(job); });
    work_->deployment = deployment;
    work_->desired_states_are_stale = true;
    work_->notify_of_peers();
    for (auto& [name, job] : work_->stacks.jobs) {
        work_->mark_dirty(job);
        if (job.service == nullptr || job.service->digest != digests[name]) {
            job.failures = 0;
            job.copy_failed = job.history.is_halted = false;
            job.not_before = Instant::min();
        }
        for (auto& unit : job.units)
            if (const auto interval = unit.resource->monitor_interval;
                interval.count() > 0 && unit.is_at(lrm::Level::running))
                unit.next_monitor = std::min(unit.next_monitor, work_->now + interval);
    }
}

void Lrm::follow(std::shared_ptr<const ManagerStatus> manager_status) {
    if (manager_status == work_->manager_status)
        return;
    work_->manager_status = std::move(manager_status);
    work_->desired_states_are_stale = true;
}

void Lrm::inherit_all() {
    for (auto& [name, job] : work_->stacks.jobs)
        for (auto& unit : job.units)
            unit.may_run_unseen = true;
}

void Lrm::inherit(const Report& last, const std::set<std::string>& started_clones) {
    work_->inherit(last, started_clones);
}

void Lrm::drop_inheritance() {
    work_->drop_inheritance();
}

void Lrm::hear(ByName<std::shared_ptr<const Report>> peers) {
    if (peers == work_->peers)
        return;
    work_->peers = std::move(peers);
    work_->notify_of_peers();
    work_->dirty.insert(work_->moving.begin(), work_->moving.end());
    for (const auto& [name, job] : work_->stacks.jobs)
        if (job.promotes_all() || job.promote_failed)
            work_->mark_dirty(job);
}

void Lrm::note_down(std::set<std::string> nodes) {
    if (nodes == work_->down_nodes)
        return;
    work_->down_nodes = std::move(nodes);
    work_->notify_of_peers();
    work_->dirty.insert(work_->moving.begin(), work_->moving.end());
}

void Lrm::take_attributes(ByName<std::string> attributes) {
    work_->attributes = std::move(attributes);
    for (const auto& [name, job] : work_->stacks.jobs)
        if (job.is_clone())
            work_->mark_dirty(job);
}

void Lrm::withhold_promotion(std::set<std::string> services) {
    work_->withhold(work_->withheld_promotions, std::move(services));
}

void Lrm::withhold_start(std::set<std::string> services) {
    work_->withhold(work_->withheld_starts, std::move(services));
}

void Lrm::set_mode(LrmMode lrm_mode) {
    if (std::exchange(work_->lrm_mode, lrm_mode) == lrm_mode)
        return;
    work_->desired_states_are_stale = true;
    for (auto& [name, job] : work_->stacks.jobs) {
        work_->mark_dirty(job);
        if (lrm_mode == LrmMode::stop_all) {
            job.has_succeeded = false;
            work_->allow_another_stop(job);
        }
    }
}

void Lrm::escalate_failed_stops(bool escalates) {
    work_->escalates = escalates;
}

void Lrm::finish(const AgentDone& done, Instant now) {
    work_->now = now;
    work_->finish(done);
}

Lrm::Output Lrm::advance(Instant now) {
    work_->now = now;
    if (work_->deployment) {
        if (std::exchange(work_->desired_states_are_stale, false))
            work_->take_desired_states();
        work_->reconcile_all();
        if (!work_->escalation.empty() && !work_->needs_fencing()) {
            work_->escalation.clear();
            for (const auto& [name, job] : work_->stacks.jobs) // their results were held back
                work_->mark_dirty(job);
            work_->reconcile_all();
        }
    }
    return std::exchange(work_->output, {});
}

Instant Lrm::next_wake() const {
    return work_->timers.empty() ? never : work_->timers.begin()->first;
}

const ByName<ServiceReport>& Lrm::reports() const {
    return work_->reports;
}

const ByName<Failures>& Lrm::failures() const {
    return work_->failures;
}

std::uint64_t Lrm::reports_version() const {
    return work_->reports_version;
}

bool Lrm::is_idle() const {
    return std::ranges::all_of(work_->running_actions, [](const auto& running) {
        return running.second.unit->step <= Step::monitor;
    });
}

bool Lrm::is_clear() const {
    return work_->deployment && work_->not_stopped.empty();
}

bool Lrm::has_done_all_it_can() const {
    return work_->running_actions.empty();
}

bool Lrm::has_failed_stop() const {
    return std::ranges::any_of(work_->stacks.jobs,
                               [](const auto& job) { return job.second.has_failed_stop(); });
}

const std::string& Lrm::escalation() const {
    return work_->escalation;
}

bool Lrm::has_leftovers() const {
    return work_->stacks.has_obsolete_units() || !work_->unreloaded.empty();
}

const std::set<std::string>& Lrm::started_clones() const {
    return work_->started_clones;
}

} // namespace ocfkit::ha
