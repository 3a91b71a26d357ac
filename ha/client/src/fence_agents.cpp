#include "fence_agents.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

namespace ocfkit::ha::client {
namespace {

const std::string* fence_agent_fault_on(const ClusterSnapshot& snapshot, const std::string& reporter,
                                        const std::string& node) {
    const auto* report = snapshot.current_report(reporter);
    return report != nullptr ? find_in(report->fence_agent_faults, node) : nullptr;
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
                {fmt::format("the fence agent of {} is not used: {}", node.name, node.fence_agent_fault),
                 "apply a configuration with an agent that cuts the power, or with none"});
            continue;
        }
        ByName<std::vector<std::string>> reporters; // by fault
        for (const auto& other : snapshot.heard)
            if (const auto* fault = fence_agent_fault_on(snapshot, other, node.name))
                reporters[*fault].push_back(other);
        for (const auto& [fault, names] : reporters)
            warnings.push_back(
                {fmt::format("{} cannot use the fence agent of {}: {}", enumerate(names), node.name, fault),
                 "install an agent that cuts the power on every node, and name that one"});
    }
    return warnings;
}

} // namespace ocfkit::ha::client
