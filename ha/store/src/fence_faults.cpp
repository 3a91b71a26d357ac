#include <ocfkit/ha/fence_faults.hpp>

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/runtime/fence_agent.hpp>

#include <cerrno>
#include <fmt/core.h>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

runtime::FenceAgent examine_fence_agent(const std::string& path) {
    constexpr Milliseconds time_to_answer{20'000};
    if (::access(path.c_str(), X_OK) != 0)
        return {.path = path, .fault = fmt::format("{}: {}", path, error_text(errno))};
    return runtime::has_fence_metadata(path) ? runtime::ask_fence_agent(path, time_to_answer)
                                             : runtime::FenceAgent{path};
}

} // namespace

std::vector<FenceFault> fence_faults(const Deployment& deployment) {
    std::vector<FenceFault> faults;
    ByName<runtime::FenceAgent> known;
    for (const auto& node : deployment.nodes) {
        if (!node.fence_agent_fault.empty())
            faults.push_back({node.name, node.fence_agent_fault, true});
        const auto agents = node.fence_agents();
        for (std::size_t place = 0; place < agents.size(); ++place) {
            const auto path = runtime::fence_agent_path(agents[place].program);
            const auto [entry, is_new] = known.try_emplace(path);
            auto& agent = entry->second;
            if (is_new)
                agent = examine_fence_agent(path);
            if (!agent.fault.empty())
                faults.push_back({node.name, agent.fault, agent.is_unsafe, place});
        }
    }
    return faults;
}

} // namespace ocfkit::ha
