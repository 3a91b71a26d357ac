// What the copies of a clone are told of each other's starts, stops, promotions and demotions.
//
// Agents rely on every `pre` notification having ended before the action. PAF, for example, has each standby
// publish its position in `pre-promote`, and its `promote` compares them. Suppose that n2 is to promote:
//
//   1. n2 puts an *announcement* in its report, with the lists of nodes that the agents are to see.
//   2. Each copy that runs is notified, n2's too. Each other node then reports the announcement as heard. A
//      copy that is stopped has heard it at once, and one that is starting only after its start.
//   3. n2 promotes when every member that has the resource has heard.
//
// A `post` notification needs no protocol, since it follows from the role that the other node reports. It so
// covers nodes that are fenced or give up their services, which announce nothing. A node runs its
// notifications in turn, and a view that shows n2's announcement also shows the demotion that led to it. So
// step 3 implies that each `post-demote` has ended too.
//
// Waiting copies still run notifications, and only a start that is under way defers them. So no two nodes
// wait for each other.

#include "work.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/schema/ocf.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

using lrm::Notification;
using lrm::Step;
using lrm::Unit;

/// In the order in which one transition takes them.
constexpr std::array notified_steps{Step::demote, Step::stop, Step::start, Step::promote};
constexpr Milliseconds usual_notify_timeout{20'000};

std::ptrdiff_t turn_of(Step step) {
    return std::ranges::find(notified_steps, step) - notified_steps.begin();
}

bool is_notified_step(Step step) {
    return turn_of(step) < std::ssize(notified_steps);
}

const ServiceReport* report_of(const ByName<std::shared_ptr<const Report>>& peers, const std::string& node,
                               const Unit& unit) {
    const auto peer = peers.find(node);
    if (peer == peers.end())
        return nullptr;
    const auto service = peer->second->services.find(unit.resource->service);
    return service == peer->second->services.end() ? nullptr : &service->second;
}

/// The action that leads one level towards the other role, since reports can skip the roles between.
std::pair<Step, ResourceState> step_towards(ResourceState from, ResourceState to) {
    if (from == ResourceState::stopped)
        return {Step::start, ResourceState::running};
    if (from == ResourceState::promoted)
        return {Step::demote, ResourceState::running};
    return {to == ResourceState::promoted ? Step::promote : Step::stop, to};
}

bool names(const CopyLists& lists, std::string_view list, const std::string& node) {
    const auto found = lists.find(list);
    return found != lists.end() && std::ranges::count(found->second, node) > 0;
}

/// Time for another node to end the action that it has under way, and then the notification.
Milliseconds patience_for(const DeployedResource& resource) {
    auto longest = usual_notify_timeout;
    for (const auto& [action, timeout] : resource.timeouts)
        longest = std::max(longest, timeout);
    return 2 * longest;
}

/// Some agents repair a crashed copy in the notification before its stop. One that cannot even run does not.
bool is_copy(const Unit& unit) {
    return unit.has_run || (unit.state == ResourceState::failed && !schema::could_not_try(unit.refusal));
}

/// A copy that a probe has found failed is demoted to be safe. Its agent is told the role that it has
/// reported itself, since PAF repairs a crashed standby only if that is listed as one.
bool counts_as_promoted(const Unit& unit) {
    return unit.may_be_promoted && (unit.refusal == 0 || unit.refusal == schema::OcfCode::failed_promoted);
}

std::string name_of(const Notification& notification) {
    return fmt::format("notify {}-{}", notification.is_before ? "pre" : "post",
                       action_of(notification.operation));
}

} // namespace

/// A node that gives up its services has no time to spare.
bool Lrm::Work::is_notified(const Unit& unit) const {
    return unit.job->is_clone() && unit.resource->wants_notifications && lrm_mode == LrmMode::manage;
}

/// A copy keeps its role while it is failed or being probed. So does a promoted one until its silent node is
/// fenced, and any whose daemon has left it running.
ResourceState Lrm::Work::role_on(const Unit& unit, const std::string& node) const {
    const auto known = unit.notices.others.find(node);
    const auto before = known == unit.notices.others.end() ? ResourceState::stopped : known->second;
    if (!peers.contains(node)) {
        const auto mode = last_modes.find(node);
        const bool has_left =
            mode != last_modes.end() && (mode->second == Mode::restart || mode->second == Mode::disarm);
        const bool stays = (has_left || before == ResourceState::promoted) && !down_nodes.contains(node);
        return stays ? before : ResourceState::stopped;
    }
    const auto* report = report_of(peers, node, unit);
    if (report == nullptr || !report->resources.contains(unit.resource->id))
        return ResourceState::stopped;
    const auto state = report->resources.at(unit.resource->id);
    return state >= ResourceState::stopped && state <= ResourceState::promoted ? state : before;
}

CopyLists Lrm::Work::roles_of(const Unit& unit) const {
    auto roles = unit.notices.others;
    if (is_copy(unit))
        roles[settings.node] = counts_as_promoted(unit) ? ResourceState::promoted : ResourceState::running;
    CopyLists lists;
    for (const auto& [node, role] : roles)
        if (role != ResourceState::stopped)
            lists[role == ResourceState::promoted ? "promoted" : "unpromoted"].push_back(node);
    return lists;
}

/// As in Pacemaker, the lists describe a whole transition: the roles before it, and all of its actions. That
/// is how an agent tells a switch-over or a restart from a fail-over.
CopyLists Lrm::Work::plan(const Unit& unit, Step step) const {
    const auto& job = *unit.job;
    const auto& self = settings.node;
    const auto& peer = job.desired.peer;
    auto lists = roles_of(unit);
    lists[std::string(action_of(step))] = {self};
    if (turn_of(step) <= turn_of(Step::stop) && stacks.ceiling(unit) == Level::stopped) {
        lists["stop"] = {self};
        if (job.min_level > Level::stopped && (unit.state == ResourceState::failed || unit.must_restart))
            lists["start"] = {self};
        // After a power cut of all nodes, the promotion also waits for the other copies' recovery.
        const bool keeps_role = job.desired.task == Task::run && job.max_level == Level::promoted;
        if (lists.contains("start") && keeps_role && unit.resource->is_promotable)
            lists["promote"] = {self};
    }
    if (step == Step::demote && job.desired.task == Task::release && !peer.empty())
        lists["promote"] = {peer};
    if (step == Step::promote && !peer.empty() && !job.has_succeeded && job.failures == 0) {
        lists["demote"] = lists["promoted"] = {peer};
        if (std::erase(lists["unpromoted"], peer) == 0)
            lists["stop"] = {peer};
    }
    // An agent may wait for all the active copies to answer, and a failed one is not notified.
    for (const auto& entry : peers)
        if (const auto* report = report_of(peers, entry.first, unit);
            step == Step::promote && report != nullptr && names(lists, "unpromoted", entry.first) &&
            report->resources.contains(unit.resource->id) &&
            report->resources.at(unit.resource->id) >= ResourceState::failed)
            lists["stop"].push_back(entry.first);
    return lists;
}

std::vector<std::string> Lrm::Work::unanswering(const Unit& unit) const {
    std::vector<std::string> nodes;
    if (!unit.notices.own || unit.notices.patience_ends == never)
        return nodes;
    for (const auto& [node, peer] : peers)
        if (const auto* report = report_of(peers, node, unit);
            report != nullptr && !peer->is_of_first_release() &&
            report->resources.contains(unit.resource->id) && !report->heard.contains(unit.notices.own->id))
            nodes.push_back(node);
    return nodes;
}

Step Lrm::Work::announce(Unit& unit, Step step) {
    auto& notices = unit.notices;
    if (unit.step != Step::none || step == Step::notify)
        return step;
    if (notices.own && (notices.own->action != action_of(step) || !is_notified(unit)))
        notices.own.reset();
    if (!is_notified_step(step) || !is_notified(unit) || (step != Step::start && !is_copy(unit)))
        return step;
    if (!notices.own) {
        if (!names(notices.transition, action_of(step), settings.node) ||
            turn_of(step) <= turn_of(notices.last_step))
            notices.transition = plan(unit, step);
        notices.own = {digest(fmt::format("{} {} {}", settings.node, settings.token, ++last_id)),
                       std::string(action_of(step)), notices.transition};
        notices.patience_ends = now + patience_for(*unit.resource);
        if (step != Step::start) {
            notices.due.push_back({true, step, notices.transition});
            stacks.invalidate();
            return Step::notify;
        }
    }
    const auto nodes = unanswering(unit);
    if (nodes.empty())
        return step;
    if (now < notices.patience_ends)
        return Step::none;
    notices.patience_ends = never;
    const auto& failure = unit.job->history.notification.emplace(
        FailedAction{unit.resource->id, name_of({true, step}),
                     fmt::format("{} did not report it in time", enumerate(nodes))});
    log(LogEntry::Level::warning, *unit.job,
        fmt::format("{} of {}: {}; going on without it", failure.action, failure.resource, failure.reason));
    return step;
}

void Lrm::Work::notify_of_peer(Unit& unit, const std::string& node) {
    auto& notices = unit.notices;
    const auto role = role_on(unit, node);
    for (auto& known = notices.others.try_emplace(node, ResourceState::stopped).first->second;
         known != role;) {
        const auto [step, next] = step_towards(known, role);
        auto& heard = notices.heard[node];
        auto lists = heard.action == action_of(step) ? std::exchange(heard.lists, {}) : CopyLists{};
        if (lists.empty()) {
            lists = roles_of(unit);
            lists[std::string(action_of(step))] = {node};
            if (step == Step::demote && role == ResourceState::stopped)
                lists["stop"] = {node};
        }
        if (is_notified(unit) && (unit.is_at(Level::running) || unit.step == Step::start))
            notices.due.push_back({false, step, std::move(lists)});
        if (step == Step::stop && notices.own && notices.own->action == action_of(Step::promote)) {
            notices.own.reset(); // it counts on that copy
            notices.transition.clear();
        }
        known = next;
        mark_dirty(*unit.job);
    }
}

void Lrm::Work::notify_of_peers() {
    for (const auto& [node, report] : peers)
        last_modes[node] = report->mode;
    for (auto& [name, job] : stacks.jobs) {
        if (!job.is_clone())
            continue;
        for (auto& unit : job.units) {
            if (!unit.resource->wants_notifications)
                continue;
            for (const auto& entry : last_modes)
                notify_of_peer(unit, entry.first);
            take_announcements(unit);
            mark_dirty(job);
        }
    }
    stacks.invalidate();
}

void Lrm::Work::take_announcements(Unit& unit) const {
    for (const auto& entry : peers) {
        const auto* report = report_of(peers, entry.first, unit);
        if (report == nullptr || !report->announcements.contains(unit.resource->id))
            continue;
        const auto& announcement = report->announcements.at(unit.resource->id);
        if (auto& heard = unit.notices.heard[entry.first]; heard.id != announcement.id)
            heard = announcement;
        else
            continue;
        const auto* step = std::ranges::find(notified_steps, announcement.action, lrm::action_of);
        if (step != notified_steps.end() && is_notified(unit) && !unit.job->is_unmanaged &&
            (unit.is_at(Level::running) || unit.step == Step::start))
            unit.notices.due.push_back({true, *step, announcement.lists, announcement.id});
    }
}

void Lrm::Work::report_notices(const Job& job, ServiceReport& report) const {
    std::set<std::string> unfinished;
    for (const auto& unit : job.units) {
        const auto& notices = unit.notices;
        if (notices.own)
            report.announcements[unit.resource->id] = *notices.own;
        if (notices.under_way)
            unfinished.insert(notices.under_way->id);
        if (is_notified(unit) && !job.is_unmanaged && unit.state != ResourceState::stuck)
            for (const auto& notification : notices.due)
                unfinished.insert(notification.id);
    }
    if (!job.is_clone() && !job.was_clone)
        return;
    for (const auto& [node, peer] : peers)
        if (const auto theirs = peer->services.find(job.name); theirs != peer->services.end())
            for (const auto& [resource, announcement] : theirs->second.announcements)
                if (!unfinished.contains(announcement.id))
                    report.heard.insert(announcement.id);
}

/// Also takes the step's notification or announcement, as the step begins.
void Lrm::Work::describe_copies(Unit& unit, Step step, RunAgent& action) const {
    auto& notices = unit.notices;
    auto lists = roles_of(unit);
    if (step == Step::notify) {
        const auto& notification = notices.under_way.emplace(std::move(notices.due.front()));
        notices.due.pop_front();
        lists = notification.lists;
        action.meta["notify_type"] = notification.is_before ? "pre" : "post";
        action.meta["notify_operation"] = action_of(notification.operation);
    } else if (is_notified_step(step)) {
        const auto promoted = lists["promoted"];
        lists = notices.own ? notices.own->lists : plan(unit, step);
        // A standby looks here for its primary, which may have changed since the announcement.
        if (step == Step::start && !names(lists, "promoted", settings.node))
            lists["promoted"] = promoted;
        notices.own.reset();
        notices.last_step = step;
        notices.last_lists = lists;
    }
    std::vector<std::string> nodes;
    for (const auto& node : deployment->nodes)
        nodes.push_back(node.name);
    if (nodes.empty())
        nodes.push_back(settings.node);
    for (const auto& node : nodes)
        lists[names(lists, "promoted", node) || names(lists, "unpromoted", node) ? "active" : "inactive"]
            .push_back(node);
    lists["master"] = lists["promoted"];
    lists["slave"] = lists["unpromoted"];
    for (const std::string name : {"start", "stop", "promote", "demote", "active", "inactive", "promoted",
                                   "master", "unpromoted", "slave"}) {
        // Agents tell a variable that is set from one that is not, so an empty list is a blank.
        const auto& hosts = lists[name];
        action.meta["notify_" + name + "_uname"] = hosts.empty() ? " " : join(hosts, " ");
        action.meta["notify_" + name + "_resource"] =
            hosts.empty() ? " " : join(std::vector(hosts.size(), unit.resource->instance_name()), " ");
    }
    action.meta["notify_all_uname"] = action.meta["notify_available_uname"] = join(nodes, " ");
}

/// As in Pacemaker, a notification that fails changes nothing.
void Lrm::Work::after_notify(Unit& unit, const AgentDone& done) {
    const auto action = name_of(std::exchange(unit.notices.under_way, {}).value_or(Notification{}));
    auto& failure = unit.job->history.notification;
    if (done.code != 0) {
        failure = {unit.resource->id, action, lrm::describe_outcome(done), done.output};
        log(LogEntry::Level::warning, *unit.job,
            fmt::format("{} of {} ({}) {}", action, unit.resource->id, unit.resource->agent,
                        failure->reason));
    } else if (failure && failure->resource == unit.resource->id && failure->action == action) {
        failure.reset();
    }
}

} // namespace ocfkit::ha
