#include "common/terminal.hpp"
#include "ha/subcommands.hpp"
#include "ha/text.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::cli {
namespace {

/// How long a wait outlasts a daemon's restart, a change of master, or a store that does not answer.
constexpr Milliseconds least_grace{10'000};

/// The master may not yet have seen the report or the configuration that ends a hold.
constexpr Milliseconds second_thoughts{1000};

/// From best to worst for one who waits.
enum class Progress : std::uint8_t { done, held, under_way };

/// False if nothing is decided for so long that waiting is useless. Throws StoreError.
bool await(Connection& connection, const std::function<Progress(const ClusterSnapshot&)>& judge) {
    const auto& snapshot = connection.listen();
    const auto grace =
        std::max(least_grace, snapshot.is_alone ? Milliseconds(0) : snapshot.timing().fence_timeout);
    for (auto last_life = Clock::now(), last_motion = last_life;;) {
        const auto problem = lack_of_master(snapshot);
        const auto progress = problem ? Progress::under_way : judge(snapshot);
        if (progress == Progress::under_way)
            last_motion = Clock::now();
        else if (progress == Progress::done || Clock::now() - last_motion > second_thoughts)
            return true;
        if (problem && Clock::now() - last_life > grace) {
            complain(program, "gave up waiting: " + problem->why);
            return false;
        }
        connection.pause();
        try {
            if (!lack_of_master(connection.read()))
                last_life = Clock::now();
        } catch (const ha::StoreError&) {
            if (Clock::now() - last_life > grace)
                throw;
        }
    }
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

bool tell_endings(const ClusterSnapshot& snapshot, const std::vector<std::string>& names) {
    bool is_well = true;
    for (const auto& name : names) {
        const auto service = service_status(snapshot, name);
        if (names.size() == 1 || !service.is_settled)
            show(line(fmt::format("{}: {}", name, whereabouts(service))));
        if (!service.is_settled)
            show(problem_as_text(service.problem));
        is_well = is_well && service.is_settled;
    }
    if (is_well && names.size() != 1)
        show("Every service is as requested.\n");
    return is_well;
}

/// Of a service at rest. A copy, unlike it, is yet to stop unless one that stays needs it.
bool stays(const ClusterSnapshot& snapshot, const std::string& name, const std::string& node) {
    const auto service = service_status(snapshot, name);
    return service.node == node || service.is_held || service.requested == Requested::ignored;
}

bool has_taken_up(const ClusterSnapshot& snapshot, const std::string& node) {
    const auto* report = snapshot.current_report(node);
    return report != nullptr && (report->configuration >= snapshot.stored.version || !report->fault.empty());
}

} // namespace

bool await_services(Connection& connection, const std::vector<std::string>& names) {
    return await(connection, [&](const ClusterSnapshot& snapshot) { return progress_of(snapshot, names); }) &&
           tell_endings(connection.snapshot(), names);
}

bool await_empty_node(Connection& connection, const std::string& node) {
    std::set<std::string> leavers;
    std::vector<std::string> left;
    const bool is_over = await(connection, [&](const ClusterSnapshot& snapshot) {
        left = services_on(snapshot, node);
        leavers.insert(left.begin(), left.end());
        if (!snapshot.manager_status().maintenance.contains(node))
            return Progress::done;
        const auto* state = find_in(snapshot.manager_status().nodes, node);
        const auto is_staying = [&](const std::string& name) { return stays(snapshot, name, node); };
        if ((state != nullptr && *state == ha::NodeState::online) ||
            (!left.empty() && std::ranges::none_of(left, is_staying)))
            return Progress::under_way;
        return std::max(progress_of(snapshot, {leavers.begin(), leavers.end()}),
                        left.empty() ? Progress::done : Progress::held);
    });
    if (is_over && left.empty())
        show(line(node + " runs nothing"));
    else if (is_over)
        complain(program,
                 fmt::format("{} still has {}; 'ocf-ha explain SERVICE' says why", node, enumerate(left)));
    return is_over && left.empty();
}

bool await_return(Connection& connection, const std::string& node) {
    const auto is_back = [&](const ClusterSnapshot& snapshot) {
        const auto* state = find_in(snapshot.manager_status().nodes, node);
        const bool is_leaving = state != nullptr && *state == ha::NodeState::maintenance &&
                                !snapshot.manager_status().maintenance.contains(node);
        return is_leaving ? Progress::under_way : Progress::done;
    };
    return await(connection, is_back) && await_services(connection, connection.snapshot().service_names());
}

bool await_configuration(Connection& connection) {
    const auto is_known = [](const ClusterSnapshot& snapshot) {
        if (!std::ranges::all_of(snapshot.heard,
                                 [&](const auto& node) { return has_taken_up(snapshot, node); }))
            return Progress::under_way;
        // In a cluster a new rule may move what looks settled, and no record shows that the master has read
        // it.
        return snapshot.is_alone ? Progress::done : Progress::held;
    };
    if (!await(connection, is_known))
        return false;
    const auto& snapshot = connection.snapshot();
    bool is_well = true;
    for (const auto& node : snapshot.heard)
        if (const auto& report = *snapshot.current_report(node);
            report.configuration < snapshot.stored.version) {
            complain(program, fmt::format("{} cannot use it: {}", node, report.fault));
            is_well = false;
        }
    return is_well;
}

} // namespace ocfkit::cli
