#include "fence_agents.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/fence_faults.hpp>

#include <fmt/core.h>

namespace ocfkit::ha::client {
namespace {

const std::string* fence_agent_fault_on(const ClusterSnapshot& snapshot, const std::string& reporter,
                                        const std::string& node) {
    const auto* report = snapshot.current_report(reporter);
    return report != nullptr ? find_in(report->fence_agent_faults, node) : nullptr;
}

void warn_of_faults(const ClusterSnapshot& snapshot, const std::string& key, const std::string& agent,
                    std::vector<Problem>& warnings) {
    ByName<std::vector<std::string>> reporters; // by fault
    for (const auto& other : snapshot.heard)
        if (const auto* fault = fence_agent_fault_on(snapshot, other, key))
            reporters[*fault].push_back(other);
    for (const auto& [fault, names] : reporters)
        warnings.push_back({fmt::format("{} cannot use {}: {}", enumerate(names), agent, fault),
                            "install an agent that cuts the power on every node, and name that one"});
}

void warn_of_idle_fence_after(const ClusterSnapshot& snapshot, std::vector<Problem>& warnings) {
    std::vector<std::string> nodes;
    for (const auto& node : snapshot.heard)
        if (const auto& session = entry_of(snapshot.view.sessions, node).value;
            session && session->peer_address.empty())
            nodes.push_back(node);
    if (snapshot.deployment()->fence_after && !snapshot.is_alone && !nodes.empty())
        warnings.push_back(
            {fmt::format(
                 "fence_after acts only between daemons with a peer address, and there is none for {}",
                 enumerate(nodes)),
             "run each daemon with --peer-address"});
}

} // namespace

bool is_fence_agent_useless(const ClusterSnapshot& snapshot, const std::string& node) {
    bool has_fault = false;
    for (const auto& other : snapshot.heard) {
        if (fence_agent_fault_on(snapshot, other, node) != nullptr)
            has_fault = true;
        else if (other != node)
            return false;
    }
    return has_fault;
}

std::vector<Problem> fence_agent_warnings(const ClusterSnapshot& snapshot) {
    std::vector<Problem> warnings;
    if (snapshot.deployment() == nullptr)
        return warnings;
    for (const auto& node : snapshot.deployment()->nodes) {
        if (!node.fence_agent_fault.empty()) {
            warnings.push_back(
                {fmt::format("{} fence agent of {} is not used: {}", node.fence_agent.empty() ? "the" : "one",
                             node.name, node.fence_agent_fault),
                 "apply a configuration with an agent that cuts the power, or with none"});
            if (node.fence_agent.empty())
                continue;
        }
        const bool has_two = !node.second_fence_agent.program.empty();
        warn_of_faults(snapshot, node.name,
                       (has_two ? "either fence agent of " : "the fence agent of ") + node.name, warnings);
        if (has_two)
            warn_of_faults(snapshot, key_for_one_fence_agent(node.name), "one fence agent of " + node.name,
                           warnings);
    }
    warn_of_idle_fence_after(snapshot, warnings);
    return warnings;
}

} // namespace ocfkit::ha::client
