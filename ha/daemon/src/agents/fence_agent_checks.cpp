#include "agents/fence_agent_checks.hpp"

#include "agents/fence_agent.hpp"

#include <ocfkit/ha/validation.hpp>

#include <fmt/core.h>
#include <utility>

namespace ocfkit::ha {

void FenceAgentChecks::follow(const std::shared_ptr<const Configuration>& configuration) {
    if (configuration && std::exchange(followed_, configuration) != configuration)
        worker_.post([this, deployment = configuration->deployment.get()] {
            deployment_ = deployment;
            check();
        });
}

void FenceAgentChecks::retry() {
    worker_.post([this] {
        if (may_mend_)
            check();
    });
}

void FenceAgentChecks::check() {
    ByName<std::string> found;
    may_mend_ = false;
    auto faults = fence_agent_faults(*deployment_);
    for (const auto& node : deployment_->nodes)
        if (auto fault = fence_secret_fault(node); !fault.empty())
            faults.push_back({node.name, std::move(fault)});
    for (const auto& [node, text, is_unsafe] : faults) {
        if ((!is_unsafe && node == node_) || found.contains(node)) // only the others run it
            continue;
        found[node] = text;
        may_mend_ = may_mend_ || !is_unsafe;
        if (const auto known = faults_.find(node); known != faults_.end() && known->second == text)
            continue;
        if (is_unsafe)
            log_.error(fmt::format("the fence agent of {} is not used: {}", node, text));
        else
            log_.warning(fmt::format("this node cannot run the fence agent of {}: {}", node, text));
    }
    if (std::exchange(faults_, found) != found)
        inbox_.post(FenceAgentsChecked{std::move(found)});
}

} // namespace ocfkit::ha
