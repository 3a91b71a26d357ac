#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace unsafe_fence_agent {

constexpr std::string_view page = R"(
ocf-ha starts a node's services elsewhere as soon as its fence agent reports success, so that agent
must cut the power. Agents such as fence_scsi only cut a node off from a disk or a network. They also
need each node to be unfenced first, and otherwise report success without doing anything.

This rule knows the agents of the fence-agents project by their names. `ocf-ha` also reads the
metadata of any other. It never uses such an agent, even if this finding is waived.

Wrong:

    fence_agent = "fence_scsi"

Right:

    fence_agent = "fence_ipmilan"
)";

void check(const Model& model, Findings& findings) {
    model.semantics().report_unsafe_fence_agents(findings);
}

} // namespace unsafe_fence_agent
} // namespace

extern const Rule unsafe_fence_agent_rule{{"unsafe-fence-agent",
                                           "A fence agent can report success while the node runs on",
                                           unsafe_fence_agent::page},
                                          unsafe_fence_agent::check};

} // namespace ocfkit::lint
