#include "agents/fence_agent_checks.hpp"

#include "agents/fence_agent.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/fence_faults.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace ocfkit::ha {
namespace {

/// At most one for each of the node's agents. Only the other nodes need be able to run them.
std::vector<FenceFault> fence_faults_of(const NodeSettings& node, bool is_self,
                                        std::vector<FenceFault> faults) {
    std::erase_if(faults, [&](const FenceFault& fault) {
        return fault.node != node.name || (is_self && !fault.is_unsafe);
    });
    const auto agents = node.fence_agents();
    for (std::size_t place = 0; place < agents.size() && !is_self; ++place)
        if (auto text = fence_secret_fault(agents[place]);
            !text.empty() && std::ranges::count(faults, std::optional(place), &FenceFault::place) == 0)
            faults.push_back({node.name, std::move(text), false, place});
    return faults;
}

} // namespace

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
    const auto all = fence_faults(*deployment_);
    for (const auto& node : deployment_->nodes) {
        const auto faults = fence_faults_of(node, node.name == node_, all);
        if (faults.empty())
            continue;
        std::vector<std::string> texts;
        std::size_t usable = node.fence_agents().size();
        for (const auto& fault : faults) {
            texts.push_back(fault.text);
            usable -= fault.place ? 1U : 0U;
        }
        const auto key = usable == 0 ? node.name : key_for_one_fence_agent(node.name);
        const auto& text = found[key] = join(texts, "; ");
        const bool is_unsafe = std::ranges::all_of(faults, &FenceFault::is_unsafe);
        may_mend_ = may_mend_ || !is_unsafe;
        if (const auto known = faults_.find(key); known != faults_.end() && known->second == text)
            continue;
        const auto* which = usable == 0 ? "the" : "one";
        if (is_unsafe)
            log_.error(fmt::format("{} fence agent of {} is not used: {}", which, node.name, text));
        else
            log_.warning(
                fmt::format("this node cannot run {} fence agent of {}: {}", which, node.name, text));
    }
    if (std::exchange(faults_, found) != found)
        inbox_.post(FenceAgentsChecked{std::move(found)});
}

} // namespace ocfkit::ha
