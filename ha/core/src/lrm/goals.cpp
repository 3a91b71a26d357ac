#include "work.hpp"

#include <algorithm>

namespace ocfkit::ha {

void Lrm::Work::forget_states(Job& job) {
    for (auto& unit : job.units)
        if (unit.step == Step::none && unit.state != ResourceState::stuck)
            set_state(unit, ResourceState::unknown);
    touch_around(job);
}

void Lrm::Work::allow_another_stop(Job& job) {
    for (auto& unit : job.units)
        if (unit.state == ResourceState::stuck) {
            unit.demote_failed = false;
            set_state(unit, ResourceState::failed);
            touch_around(job);
        }
}

void Lrm::Work::take_desired_state(Job& job, lrm::DesiredState desired) {
    // The target of a live move takes this node's echo of a later uid as proof that the move is over.
    const bool is_sending =
        std::ranges::any_of(job.units, [](const Unit& unit) { return unit.step == Step::migrate_to; });
    if (desired != job.desired && !is_sending) {
        const auto before = std::exchange(job.desired, std::move(desired));
        const bool is_new_request = job.desired.uid != before.uid;
        if (is_new_request) {
            job.verdict = Result::none;
            job.has_succeeded = job.was_sent = false;
            job.failures = 0;
            job.is_repairing = false;
        }
        if (job.is_clone() && job.desired.least > before.least) {
            job.copy_failed = false;
            job.not_before = Instant::min();
        }
        if (!job.desired.hands_off && (is_new_request || job.desired.most != before.most))
            allow_another_stop(job);
        if (job.desired.task != Task::run && job.desired.most == Level::stopped)
            job.failure.clear();
        if (before.is_unwatched && !job.desired.is_unwatched)
            forget_states(job);
        touch_around(job);
    }
    set_levels(job);
}

const ServiceReport* Lrm::Work::peer_report(const Job& job) const {
    const auto peer = peers.find(job.desired.peer);
    if (peer == peers.end())
        return nullptr;
    const auto report = peer->second->services.find(job.name);
    return report != peer->second->services.end() && report->second.uid == job.desired.uid ? &report->second
                                                                                           : nullptr;
}

/// Whether another node's migrate_to may yet make the service active here.
bool Lrm::Work::awaits_guest(const Job& job) const {
    return job.desired.task == Task::receive ||
           (job.desired.task == Task::sweep && peer_report(job) == nullptr);
}

bool Lrm::Work::can_receive(const Job& job) const {
    return lrm_mode == LrmMode::manage && apart_partner_of(job) == nullptr &&
           std::ranges::all_of(job.units, [&](const Unit& unit) {
               return unit.state != ResourceState::unknown && stacks.clones(unit) == lrm::Support::firm;
           });
}

void Lrm::Work::set_levels(Job& job) {
    const auto& desired = job.desired;
    const auto all_units = [&](auto test) { return std::ranges::all_of(job.units, test); };
    const auto* peer = peer_report(job);
    if (desired.task == Task::send || desired.task == Task::receive || desired.task == Task::sweep)
        moving.insert(job.name);
    else
        moving.erase(job.name);

    if (desired.task == Task::receive && peer != nullptr && peer->is_active && can_receive(job))
        job.is_coming = true;
    else if (desired.task != Task::receive &&
             (desired.task != Task::run || desired.peer.empty() || lrm_mode == LrmMode::stop_all))
        job.is_coming = false;
    if (awaits_guest(job)) {
        job.was_open = true;
    } else if (job.was_open && all_units([](const Unit& unit) { return unit.step == Step::none; })) {
        job.was_open = false;
        forget_states(job);
    }

    auto least = desired.least;
    auto most = desired.most;
    if (desired.task == Task::send && !job.was_sent) {
        const bool runs = all_units([](const Unit& unit) {
            return unit.is_at(Level::running) || unit.state == ResourceState::unknown;
        });
        const bool is_under_way = !all_units([](const Unit& unit) { return unit.step != Step::migrate_to; });
        if (runs && !is_under_way && lrm_mode == LrmMode::manage && !peers.contains(desired.peer) &&
            job.verdict == Result::none) {
            job.verdict = Result::failed;
            job.failure = "the target of its move is not a member";
        }
        // A target that cannot take it live now will start it when it can.
        const bool is_declined = !is_under_way && peer != nullptr && peer->result == Result::failed;
        if ((runs && !is_declined) || job.verdict != Result::none)
            most = Level::running;
    } else if (job.verdict != Result::none) {
        most = std::min(most, job.is_promotable() ? Level::running : Level::stopped);
    }
    if (job.copy_failed && now < job.not_before)
        most = Level::stopped;
    bool hands_off = desired.hands_off || lrm_mode == LrmMode::observe || job.was_open;
    if (lrm_mode == LrmMode::stop_all && !desired.is_ignored) {
        most = Level::stopped;
        hands_off = false;
    }
    least = std::min(least, most);
    if (least != job.least || most != job.most || hands_off != job.hands_off) {
        job.least = least;
        job.most = most;
        job.hands_off = hands_off;
        stacks.invalidate();
        touch_around(job);
    }
}

} // namespace ocfkit::ha
