#include "agents.hpp"

#include <ocfkit/profiles/supplements.hpp>
#include <ocfkit/profiles/unit_name.hpp>

namespace ocfkit::lint {

std::shared_ptr<const profiles::Agent> agent_in(const config::Cluster& cluster, const Context& context,
                                                const std::string& name) {
    // What ocf-ha accepts, and in which order it starts it, must not change with what a release has learnt.
    if (cluster.service_file)
        return name.starts_with("ocf:") || name.starts_with("systemd:") ? context.agents(name) : nullptr;
    const auto unit = profiles::unit_of(name);
    if (!unit && !name.starts_with("ocf:"))
        return nullptr;
    auto agent = profiles::supplemented(*context.agents(unit ? "systemd:" + *unit : name));
    if (unit && agent.metadata) // the time-outs are those of our own helper
        for (auto& action : agent.metadata->actions)
            action.timeout.reset();
    return std::make_shared<const profiles::Agent>(std::move(agent));
}

} // namespace ocfkit::lint
