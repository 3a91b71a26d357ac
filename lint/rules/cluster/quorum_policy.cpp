#include "rule.hpp"

#include "semantics/pacemaker/fencing.hpp"
#include "shared_finding.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace quorum_policy {

constexpr std::string_view page = R"(
`no-quorum-policy` says what the nodes on the smaller side of a split do. This warning has three causes:

- It is `ignore`, and nodes share storage. One node that is cut off then fences the healthy majority,
  and takes the storage. This is not reported for two nodes with no quorum device, where it does what
  corosync's `two_node` does.
- DLM is in use, as it is for GFS2, OCFS2 and lvmlockd, and the policy is not `freeze`. DLM blocks
  without quorum, so the stop that Pacemaker tries then times out, and the node is fenced. `fence` and
  `suicide` are accepted too, since they try no stop.
- `corosync.conf` lists two nodes, with neither `two_node` nor a way to break a tie. The loss of either
  then stops all resources on the other.

Wrong, beside a GFS2 mount:

    property no-quorum-policy=stop

Right:

    property no-quorum-policy=freeze
)";

std::optional<ResourceId> dlm_user(const Model& model) {
    const auto is_dlm = [](const auto& relation) { return relation.declared->kind == "dlm"; };
    std::optional<ResourceId> provider;
    std::optional<ResourceId> mount;
    for (const auto id : model.structure.leaves())
        for (const auto& variant : model.instances.variants(id))
            if (!provider && std::ranges::any_of(variant.instance.provisions, is_dlm))
                provider = id;
            else if (variant.parameter("fstype") != nullptr &&
                     std::ranges::any_of(variant.instance.needs, is_dlm))
                mount = id;
    // A fragment with only half of the stack may leave the property to another file.
    const bool is_whole = model.instances.nodes_are_listed() || !model.structure.cluster.properties.empty();
    if (!is_whole && !(provider && mount))
        return std::nullopt;
    return provider ? provider : mount;
}

bool check_ignored(const Model& model, SharedFinding& finding) {
    const auto& corosync = model.structure.cluster.surroundings.corosync;
    if (Fencing(model).member_count() <= 2 && !(corosync && corosync->has_quorum_device))
        return false;
    const auto storage = shared_storage(model);
    if (storage.empty())
        return false;
    const auto& first = model.structure[storage.front()];
    finding.show({first.span, "both sides of a split want this"});
    finding.message = fmt::format("no-quorum-policy is ignore, so a node that is cut off takes {}", first.id);
    finding.failure = Fencing::is_on(model) ? "one isolated node fences the healthy majority"
                                            : "both sides of a split write to the same data";
    finding.advice =
        dlm_user(model) ? "set no-quorum-policy=freeze" : "remove the property, so that it is stop";
    return true;
}

bool check_dlm(const Model& model, const std::string& policy, SharedFinding& finding) {
    if (!is_one_of(policy, "stop demote ignore") ||
        (finding.labels.empty() && model.structure.cluster.gaps.may_lack_resources))
        return false;
    const auto user = dlm_user(model);
    if (!user)
        return false;
    const auto& resource = model.structure[*user];
    finding.message = fmt::format("DLM is in use, and no-quorum-policy is {}{}", policy,
                                  finding.labels.empty() ? " by default" : "");
    finding.add(resource, {resource.span, "this blocks without quorum"});
    finding.failure = policy == "ignore" ? "Pacemaker goes on without quorum, and its actions hang in DLM"
                                         : "without quorum the stops hang, and the nodes are fenced";
    finding.advice = "set no-quorum-policy=freeze";
    return true;
}

void check_pair(const config::Corosync& corosync, Findings& findings) {
    if (corosync.nodes.size() == 2 && !corosync.is_two_node && !corosync.has_quorum_device &&
        !corosync.breaks_ties && corosync.span)
        findings.push_back({.severity = Severity::warning,
                            .message = "neither of the two nodes has quorum alone",
                            .labels = {{corosync.span}},
                            .failure = "when one node is lost, the other takes nothing over",
                            .advice = "set two_node: 1 in the quorum section, or add a quorum device"});
}

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    if (!model.semantics().has_cib())
        return;
    const auto policy = policy_without_quorum(structure);
    SharedFinding finding;
    if (const auto* setting = structure.property("no-quorum-policy").ruled)
        finding.show(label_of(*setting));
    if ((policy == "ignore" && check_ignored(model, finding)) || check_dlm(model, policy, finding))
        findings.push_back(std::move(finding));
    if (const auto& corosync = structure.cluster.surroundings.corosync;
        corosync && !policy.empty() && policy != "ignore")
        check_pair(*corosync, findings);
}

} // namespace quorum_policy
} // namespace

extern const Rule quorum_policy_rule{
    {"quorum-policy", "What happens without quorum does not suit the storage", quorum_policy::page},
    quorum_policy::check};

} // namespace ocfkit::lint
