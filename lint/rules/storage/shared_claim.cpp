#include "rule.hpp"

#include <algorithm>
#include <set>

namespace ocfkit::lint {
namespace {
namespace shared_claim {

using config::Claimant;
using config::VolumeClaim;

constexpr std::string_view page = R"(
A `ReadWriteOnce` claim is attached to one node at a time, and Kubernetes does not place pods by that.
A second pod that lands on another node waits for ever, with a Multi-Attach error. That happens with
several replicas, a DaemonSet, or several workloads. It also happens in a rolling update of one replica,
since the old pod ends only when the new one is ready.

Wrong:

    kind: Deployment
    spec: {replicas: 3, ...}      # with a persistentVolumeClaim

Right: one replica and `strategy: {type: Recreate}`, or a StatefulSet with `volumeClaimTemplates`.

Pods that are kept on one node, by its name or by a required `podAffinity`, may share such a claim, but
not one that is `ReadWriteOncePod`. Jobs are not compared with each other. Local volumes and network
file systems are not reported, since neither is attached.
)";

struct Sharing {
    std::string how;
    std::string advice;
};

bool are_kept_together(const std::vector<Claimant>& users) {
    std::set<std::string_view> nodes;
    std::size_t free = 0;
    for (const auto& user : users)
        if (!user.node.empty())
            nodes.insert(user.node);
        else if (!user.follows_pods)
            ++free;
    return nodes.size() + free <= 1;
}

std::optional<Sharing> sharing_of(const VolumeClaim& claim, bool may_share_on_one_node) {
    const auto& users = claim.users;
    const auto is_free = [&](const Claimant& user) {
        return !may_share_on_one_node || (user.node.empty() && !user.follows_pods);
    };
    constexpr const char* own_claims =
        "give each pod its own claim, as a StatefulSet's volumeClaimTemplates do";
    for (const auto& user : users) {
        if (user.is_on_every_node && user.node.empty() && !user.follows_pods)
            return Sharing{fmt::format("the pods of the DaemonSet {}", user.id),
                           "run one pod, or use each node's own storage"};
        if (user.replicas > 1 && is_free(user))
            return Sharing{fmt::format("{} replicas of {}", user.replicas, user.id),
                           fmt::format("run one replica, or {}", own_claims)};
    }
    if (users.size() > 1 && !std::ranges::all_of(users, &Claimant::is_brief) &&
        !(may_share_on_one_node && are_kept_together(users))) {
        std::vector<std::string> names(users.size());
        std::ranges::transform(users, names.begin(), &Claimant::id);
        return Sharing{enumerate(names),
                       may_share_on_one_node
                           ? "give each its own claim, or keep them on one node with a required podAffinity"
                           : "give each its own claim"};
    }
    for (const auto& user : users)
        if (user.overlaps_itself && is_free(user))
            return Sharing{fmt::format("the old and the new pod in a rolling update of {}", user.id),
                           "set strategy: {type: Recreate}"};
    return std::nullopt;
}

void check(const Model& model, Findings& findings) {
    for (const auto& claim : model.structure.cluster.surroundings.claims) {
        const bool is_for_one_node =
            claim.access == VolumeClaim::Access::one_node && claim.storage.is_attached;
        if (!is_for_one_node && claim.access != VolumeClaim::Access::one_pod)
            continue;
        auto sharing = sharing_of(claim, is_for_one_node);
        if (!sharing)
            continue;
        Finding finding{
            .severity = Severity::warning,
            .message = fmt::format("{} share the {} claim {}", sharing->how,
                                   is_for_one_node ? "ReadWriteOnce" : "ReadWriteOncePod", claim.name),
            .failure = is_for_one_node
                           ? "a pod that lands on another node than the first never starts (Multi-Attach)"
                           : "only the first pod starts",
            .advice = std::move(sharing->advice)};
        for (const auto& user : claim.users) {
            finding.resources.push_back(user.id);
            if (finding.labels.size() < 6)
                finding.labels.push_back({user.span, "this uses it"});
        }
        finding.resources.push_back(claim.name);
        finding.labels.push_back({claim.span, "the claim"});
        findings.push_back(std::move(finding));
    }
}

} // namespace shared_claim
} // namespace

extern const Rule shared_claim_rule{
    {"shared-claim", "Pods on several nodes share a claim that is for one", shared_claim::page},
    shared_claim::check};

} // namespace ocfkit::lint
