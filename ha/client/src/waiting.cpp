// Waits until a change has had its effect, or cannot have it.

#include "attributes.hpp"
#include "connection.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace ocfkit::ha::client {
namespace {

/// How long a wait outlasts a daemon's restart, a change of master, or a store that does not answer.
constexpr Milliseconds least_grace{10'000};

/// How long a hold must last to count. The master may not yet have seen the report or the configuration that
/// ends it.
constexpr Milliseconds least_hold{1000};

/// From best to worst for one who waits.
enum class Progress : std::uint8_t { done, held, under_way };

/// Refuses if it is stopped, or if nothing is decided for so long that waiting is useless.
std::optional<Refusal> await(Connection& connection, const std::stop_token& stop,
                             const std::function<Progress(const ClusterSnapshot&)>& measure) {
    const auto& snapshot = connection.read_with_heartbeats(stop);
    const auto grace =
        std::max(least_grace, snapshot.is_alone ? Milliseconds(0) : snapshot.timing().fence_timeout);
    bool has_missed_reads = false; // after which it takes a heartbeat to know again which nodes are there
    for (auto last_master = Clock::now(), last_under_way = last_master; !stop.stop_requested();) {
        const auto problem = lack_of_master(snapshot);
        const auto progress = problem ? Progress::under_way : measure(snapshot);
        if (progress == Progress::under_way)
            last_under_way = Clock::now();
        else if (progress == Progress::done || Clock::now() - last_under_way > least_hold)
            return std::nullopt;
        if (problem && Clock::now() - last_master > grace)
            return Refusal{snapshot.heard.empty() ? Refusal::Kind::no_daemon : Refusal::Kind::no_master,
                           "gave up waiting: " + problem->why};
        connection.wait_for_change(stop);
        try {
            if (!lack_of_master(std::exchange(has_missed_reads, false) ? connection.read_with_heartbeats(stop)
                                                                       : connection.read()))
                last_master = Clock::now();
        } catch (const StoreError&) {
            has_missed_reads = true;
            if (Clock::now() - last_master > grace)
                throw;
        }
    }
    return Refusal{Refusal::Kind::interrupted, "the wait was interrupted, and the change goes on"};
}

Progress progress_of(const ClusterSnapshot& snapshot, const std::vector<std::string>& names) {
    auto worst = Progress::done;
    for (const auto& name : names) {
        const auto service = service_status(snapshot, name);
        if (!service.is_settled && !service.is_held)
            return Progress::under_way;
        if (!service.is_settled)
            worst = Progress::held;
    }
    return worst;
}

WaitResult await_services(Connection& connection, const std::vector<std::string>& names,
                          const std::stop_token& stop) {
    const auto measure = [&](const ClusterSnapshot& snapshot) { return progress_of(snapshot, names); };
    if (const auto refusal = await(connection, stop, measure))
        return {.refusals = {*refusal}};
    std::vector<ServiceStatus> services;
    services.reserve(names.size());
    for (const auto& name : names)
        services.push_back(service_status(connection.snapshot(), name));
    return {.services = std::move(services)};
}

WaitResult await_move(Connection& connection, const Command& command, const View& before,
                      const std::stop_token& stop) {
    auto result = await_services(connection, {command.service}, stop);
    if (!result.has_succeeded())
        return result;
    const auto& node = result.services->front().node;
    const auto* origin = before.manager_status.value
                             ? find_in(before.manager_status.value->services, command.service)
                             : nullptr;
    if (command.node.empty() ? origin != nullptr && origin->node == node : node != command.node)
        result.refusals.push_back({Refusal::Kind::not_moved,
                                   fmt::format("{} has not moved {}", command.service,
                                               command.node.empty() ? "from " + node : "to " + command.node),
                                   fmt::format("see 'ocf-ha explain {}'", command.service)});
    return result;
}

/// Until the nodes have done a restart or a clean-up, and the service is settled or held.
WaitResult await_chore(Connection& connection, const std::string& service, const std::stop_token& stop) {
    const auto measure = [&](const ClusterSnapshot& snapshot) {
        const bool is_due =
            std::ranges::count(snapshot.manager_status().chores, service, &Chore::service) > 0;
        return is_due || has_stale_ban(connection, service) ? Progress::under_way : Progress::done;
    };
    if (const auto refusal = await(connection, stop, measure))
        return {.refusals = {*refusal}};
    return await_services(connection, {service}, stop);
}

const Hold* obstacle_to_fencing(const ManagerStatus& manager_status, const std::string& node) {
    for (const auto& [name, record] : manager_status.services)
        if (const auto* hold = find_in(manager_status.holds, name);
            hold != nullptr && record.node == node && hold->cause == Hold::Cause::no_fencing)
            return hold;
    return nullptr;
}

/// Until the node is known to be down, or has come back in a new session.
WaitResult await_fencing(Connection& connection, const std::string& node, const View& before,
                         const std::stop_token& stop) {
    const auto& earlier = entry_of(before.sessions, node).value;
    // A node that nothing can power off may still stop its services by itself.
    const auto patience_ends = Clock::now() + connection.snapshot().timing().fence_timeout;
    const auto measure = [&](const ClusterSnapshot& snapshot) {
        const auto& session = entry_of(snapshot.view.sessions, node).value;
        if (snapshot.manager_status().fenced.contains(node) ||
            (earlier && session && session->epoch > earlier->epoch))
            return Progress::done;
        return Clock::now() > patience_ends && obstacle_to_fencing(snapshot.manager_status(), node) != nullptr
                   ? Progress::held
                   : Progress::under_way;
    };
    if (const auto refusal = await(connection, stop, measure))
        return {.refusals = {*refusal}};
    if (measure(connection.snapshot()) == Progress::done)
        return {};
    const auto& hold = *obstacle_to_fencing(connection.snapshot().manager_status(), node);
    return {.refusals = {{Refusal::Kind::not_fenced,
                          fmt::format("{} is not fenced, and a service is held: {}", node, hold.text),
                          hold.remedy}}};
}

/// Of a service at rest. A copy, unlike it, is yet to stop unless one that stays needs it.
bool stays(const ClusterSnapshot& snapshot, const std::string& name, const std::string& node) {
    const auto service = service_status(snapshot, name);
    return service.node == node || service.is_held || service.requested == Requested::ignored;
}

/// Until a node in maintenance runs nothing, or what is left there is held.
WaitResult await_empty_node(Connection& connection, const std::string& node, const std::stop_token& stop) {
    std::set<std::string> leaving;
    std::vector<std::string> left;
    const auto measure = [&](const ClusterSnapshot& snapshot) {
        left = services_on(snapshot.view, node);
        leaving.insert(left.begin(), left.end());
        if (!snapshot.manager_status().maintenance.contains(node))
            return Progress::done;
        const auto* state = find_in(snapshot.manager_status().nodes, node);
        const auto is_staying = [&](const std::string& name) { return stays(snapshot, name, node); };
        if ((state != nullptr && *state == NodeState::online) ||
            (!left.empty() && std::ranges::none_of(left, is_staying)))
            return Progress::under_way;
        return std::max(progress_of(snapshot, {leaving.begin(), leaving.end()}),
                        left.empty() ? Progress::done : Progress::held);
    };
    if (const auto refusal = await(connection, stop, measure))
        return {.refusals = {*refusal}};
    if (left.empty())
        return {};
    return {
        .refusals = {{Refusal::Kind::node_not_empty, fmt::format("{} still has {}", node, enumerate(left)),
                      "'ocf-ha explain SERVICE' says why"}}};
}

/// Until a node is out of maintenance, and the services are settled or held.
WaitResult await_return(Connection& connection, const std::string& node, const std::stop_token& stop) {
    const auto measure = [&](const ClusterSnapshot& snapshot) {
        const auto* state = find_in(snapshot.manager_status().nodes, node);
        const bool is_leaving = state != nullptr && *state == NodeState::maintenance &&
                                !snapshot.manager_status().maintenance.contains(node);
        return is_leaving ? Progress::under_way : Progress::done;
    };
    if (const auto refusal = await(connection, stop, measure))
        return {.refusals = {*refusal}};
    return await_services(connection, connection.snapshot().service_names(), stop);
}

Progress progress_of_configuration(const ClusterSnapshot& snapshot) {
    for (const auto& node : snapshot.heard)
        if (const auto* report = snapshot.current_report(node);
            report == nullptr || (report->configuration < snapshot.stored.version && report->fault.empty()))
            return Progress::under_way;
    // In a cluster a new rule may move what looks settled, and no record shows that the master has read it.
    return snapshot.is_alone ? Progress::done : Progress::held;
}

} // namespace

bool WaitResult::has_succeeded() const {
    return refusals.empty() && (!services || std::ranges::all_of(*services, &ServiceStatus::is_settled));
}

WaitResult Client::wait_for(const Command& command, const std::stop_token& stop) {
    using enum Command::Kind;
    const View before = before_command_ ? *before_command_ : View();
    switch (command.kind) {
    case request: return await_services(*connection_, {command.service}, stop);
    case migrate:
    case relocate: return await_move(*connection_, command, before, stop);
    case restart:
    case cleanup: return await_chore(*connection_, command.service, stop);
    case fence: return await_fencing(*connection_, command.node, before, stop);
    case enter_maintenance: return await_empty_node(*connection_, command.node, stop);
    case leave_maintenance: return await_return(*connection_, command.node, stop);
    case disarm_freeze:
    case disarm_ignore:
    case arm:
    case confirm_down: break;
    }
    return {};
}

WaitResult Client::wait_for_configuration(const std::stop_token& stop) {
    if (const auto refusal = await(*connection_, stop, progress_of_configuration))
        return {.refusals = {*refusal}};
    const auto& snapshot = connection_->snapshot();
    WaitResult result;
    for (const auto& node : snapshot.heard)
        if (const auto& report = *snapshot.current_report(node);
            report.configuration < snapshot.stored.version)
            result.refusals.push_back(
                {Refusal::Kind::invalid_on_node, fmt::format("{} cannot use it: {}", node, report.fault)});
    return result.refusals.empty() ? await_services(*connection_, snapshot.service_names(), stop) : result;
}

} // namespace ocfkit::ha::client
