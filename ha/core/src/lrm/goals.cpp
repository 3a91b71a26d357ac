#include "work.hpp"

#include "score.hpp"

#include <algorithm>

namespace ocfkit::ha {

void Lrm::Work::allow_another_stop(Job& job) {
    for (auto& unit : job.units)
        if (unit.state == ResourceState::stuck) {
            unit.demote_failed = false;
            set_state(unit, ResourceState::failed);
            mark_dirty_around(job);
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
            job.final_result = Result::none;
            job.has_succeeded = job.was_sent = job.promote_failed = false;
            job.failures = 0;
            job.is_repairing = job.owes_repair = false;
            for (auto& unit : job.units) {
                unit.notices.transition.clear();
                unit.notices.own.reset();
            }
        }
        if (job.is_clone() && job.desired.min_level > before.min_level) {
            job.copy_failed = false;
            job.not_before = Instant::min();
        }
        if (!job.desired.is_unmanaged && (is_new_request || job.desired.max_level != before.max_level))
            allow_another_stop(job);
        if (job.desired.task != Task::run && job.desired.max_level == Level::stopped)
            job.failure.clear();
        if ((before.is_unwatched && !job.desired.is_unwatched) ||
            (is_new_request && job.desired.task == Task::reprobe))
            forget_states(job);
        mark_dirty_around(job);
    }
    set_levels(job);
}

/// One view can bring both the `ignore` and the service's deletion. The master keeps its Reprobe until this
/// node has reported under the new configuration.
bool Lrm::Work::was_ignored(const Job& job) const {
    if (job.desired.is_ignored || !manager_status)
        return job.desired.is_ignored;
    const auto found = manager_status->reprobes.find(job.name);
    return found != manager_status->reprobes.end() && found->second.uid == 0 &&
           found->second.nodes.contains(settings.node);
}

const ServiceReport* Lrm::Work::peer_report(const Job& job) const {
    const auto peer = peers.find(job.desired.peer);
    if (peer == peers.end())
        return nullptr;
    const auto report = peer->second->services.find(job.name);
    return report != peer->second->services.end() && report->second.uid == job.desired.uid ? &report->second
                                                                                           : nullptr;
}

/// Whether another node's migrate_to may yet make the service active here. A node whose session is closed has
/// no action under way, and will read that the move is off before it has another. A clone never moves live.
bool Lrm::Work::awaits_live_move(const Job& job) const {
    const auto& desired = job.desired;
    const bool is_called_off =
        (desired.task == Task::sweep && job.was_single) || (desired.is_ignored && job.may_have_arrived);
    return desired.task == Task::receive ||
           (is_called_off && !desired.peer.empty() && peer_report(job) == nullptr &&
            !down_nodes.contains(desired.peer));
}

/// The target may have agreed to a live move before an `apart` rule was added.
bool Lrm::Work::is_target_taken(const Job& job) const {
    const auto affinity = deployment->affinities.services.find(job.name);
    const auto target = peers.find(job.desired.peer);
    if (affinity == deployment->affinities.services.end() || target == peers.end())
        return false;
    return std::ranges::any_of(affinity->second.apart, [&](const std::string& partner) {
        const auto report = target->second->services.find(partner);
        return report != target->second->services.end() && report->second.is_active;
    });
}

/// Likewise, it may have agreed before a lower was put beneath the service.
bool Lrm::Work::does_target_lack_lower(const Job& job) const {
    const auto& services = peers.at(job.desired.peer)->services;
    const auto is_lacking = [&](const Unit::Link& lower) {
        const auto report = services.find(lower.unit->job->name);
        if (report == services.end())
            return true;
        const auto state = report->second.resources.find(lower.unit->resource->id);
        return state == report->second.resources.end() ||
               (state->second != ResourceState::running && state->second != ResourceState::promoted);
    };
    return std::ranges::any_of(
        job.units, [&](const Unit& unit) { return std::ranges::any_of(unit.next_lowers, is_lacking); });
}

bool Lrm::Work::can_receive(const Job& job) const {
    return lrm_mode == LrmMode::manage && !job.desired.is_redefined && apart_partner_of(job) == nullptr &&
           std::ranges::all_of(job.units, [&](const Unit& unit) {
               return unit.state != ResourceState::unknown &&
                      stacks.support_beneath(unit) == lrm::Support::firm;
           });
}

/// The first Galera node gives the others their scores while it is promoted, and they can join it only
/// afterwards.
bool Lrm::Work::may_join_primaries(const Job& job) const {
    const auto is_scored = [&](const Unit& unit) {
        return !unit.resource->is_promotable || (attributes && score_in(*attributes, *unit.resource) > 0);
    };
    const auto is_promoting = [&](const auto& peer) {
        const auto report = peer.second->services.find(job.name);
        return report != peer.second->services.end() && report->second.is_promoting;
    };
    return std::ranges::all_of(job.units, is_scored) && std::ranges::none_of(peers, is_promoting);
}

/// An agent that finds a better copy raises that one's score, and refuses its own promotion.
bool Lrm::Work::has_yielded(const Job& job) const {
    return job.promote_failed && job.desired.task == Task::run && attributes &&
           std::ranges::any_of(job.units, [&](const Unit& unit) {
               return unit.resource->is_promotable && unit.step != Step::promote &&
                      std::ranges::any_of(peers, [&](const auto& peer) {
                          return score_in(peer.second->attributes, *unit.resource) >
                                 score_in(*attributes, *unit.resource);
                      });
           });
}

void Lrm::Work::set_levels(Job& job) {
    keep_halt(job);
    if (has_yielded(job))
        job.final_result = std::max(job.final_result, Result::failed);
    const auto& desired = job.desired;
    const auto all_units = [&](auto test) { return std::ranges::all_of(job.units, test); };
    const auto* peer = peer_report(job);
    if (desired.task == Task::send || desired.task == Task::receive || desired.task == Task::sweep ||
        job.may_have_arrived)
        moving.insert(job.name);
    else
        moving.erase(job.name);

    if (desired.task == Task::receive && peer != nullptr && peer->is_active && can_receive(job))
        job.is_arriving = true;
    else if (desired.task != Task::receive &&
             (desired.task != Task::run || desired.peer.empty() || lrm_mode == LrmMode::stop_all))
        job.is_arriving = false;
    if (awaits_live_move(job)) {
        job.may_have_arrived = true;
    } else if (job.may_have_arrived && all_units([](const Unit& unit) { return unit.step == Step::none; })) {
        job.may_have_arrived = false;
        forget_states(job);
        for (auto& unit : job.units)
            unit.may_run_unseen = true;
    }

    auto min_level = desired.min_level;
    auto max_level = desired.max_level;
    if (desired.task == Task::send && !job.was_sent) {
        const bool runs = all_units([](const Unit& unit) {
            return unit.is_at(Level::running) || unit.state == ResourceState::unknown;
        });
        const bool is_under_way = !all_units([](const Unit& unit) { return unit.step != Step::migrate_to; });
        // A target that has not reported yet is waited for. If it is gone, the master calls the move off.
        // A target that cannot take it live now will start it when it can.
        const bool is_declined =
            !is_under_way && peer != nullptr &&
            (peer->result == Result::failed || desired.is_redefined || is_target_taken(job) ||
             (peer->result == Result::expecting && does_target_lack_lower(job)));
        if ((runs && !is_declined) || job.final_result != Result::none)
            max_level = Level::running;
    } else if (job.final_result != Result::none) {
        max_level = std::min(max_level, job.is_promotable() ? Level::running : Level::stopped);
    }
    if (job.promotes_all() && min_level == Level::running && may_join_primaries(job))
        min_level = Level::promoted;
    job.is_banned = job.is_clone() && attributes &&
                    !all_units([&](const Unit& unit) { return !bans(*attributes, *unit.resource); });
    if (job.is_banned || (job.history.is_halted && !desired.is_unmanaged) ||
        (job.copy_failed && now < job.not_before))
        max_level = Level::stopped;
    bool is_unmanaged = desired.is_unmanaged || lrm_mode == LrmMode::observe || job.may_have_arrived;
    if (lrm_mode == LrmMode::stop_all && !desired.is_ignored) {
        max_level = Level::stopped;
        is_unmanaged = false;
    }
    min_level = std::min(min_level, max_level);
    if (min_level != job.min_level || max_level != job.max_level || is_unmanaged != job.is_unmanaged) {
        job.min_level = min_level;
        job.max_level = max_level;
        job.is_unmanaged = is_unmanaged;
        stacks.invalidate();
        mark_dirty_around(job);
    }
}

} // namespace ocfkit::ha
