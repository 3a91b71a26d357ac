#include "agents.hpp"

namespace ocfkit::lint {

std::shared_ptr<const profiles::Agent> agent_in(const config::Cluster& cluster, const Context& context,
                                                const std::string& name) {
    const bool is_unit = cluster.service_file && name.starts_with("systemd:");
    return is_unit || name.starts_with("ocf:") ? context.agents(name) : nullptr;
}

} // namespace ocfkit::lint
