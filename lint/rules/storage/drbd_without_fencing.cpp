#include "drbd.hpp"
#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace drbd_without_fencing {

constexpr std::string_view page = R"(
When only DRBD's link fails, the primary goes on writing, and its peer still counts as up to date. The
cluster manager does not see that link, so fencing in Pacemaker does not help. At the next fail-over it
promotes the old copy, and the writes since then are lost. DRBD has two guards against this, and both
are off by default: fencing, with a handler that tells the cluster manager, and quorum, which needs a
third node. A `quorum` of 1 is no guard.

Wrong:

    resource r0 { net { protocol C; } ... }

Right:

    resource r0 {
        net { fencing resource-and-stonith; }
        handlers { fence-peer "/usr/lib/drbd/crm-fence-peer.9.sh"; }
        ...
    }

With three nodes, `options { quorum majority; }` is right too.
)";

Finding unguarded(const config::DrbdResource& resource) {
    Finding finding{
        .message = fmt::format("the DRBD resource {} has neither fencing nor quorum", resource.name),
        .labels = {{resource.span}},
        .failure = "after its link fails, a copy that is behind can be promoted. Writes are lost, or "
                   "both copies change: a split brain",
        .advice = "set 'fencing resource-and-stonith' and a fence-peer handler, or, with three "
                  "nodes, 'quorum majority'"};
    for (const auto span : {resource.fencing.span, resource.quorum.span})
        if (span)
            finding.labels.push_back({span, "this is no guard"});
    if (resource.fence_handler.is_on)
        finding.labels.push_back({resource.fence_handler.span, "without fencing, this is never called"});
    return finding;
}

Finding unhandled(const config::DrbdResource& resource) {
    return {
        .message = fmt::format("the DRBD resource {} has fencing, but no fence-peer handler", resource.name),
        .labels = {{resource.span}, {resource.fencing.span, "this calls the handler"}},
        .failure = "after its link fails, nothing fences the peer. With resource-and-stonith, all I/O stays "
                   "frozen",
        .advice = "set fence-peer under handlers, to crm-fence-peer.9.sh for Pacemaker with DRBD 9"};
}

void check(const Model& model, Findings& findings) {
    const auto& resources = model.structure.cluster.surroundings.drbd;
    if (resources.empty())
        return;
    const auto managers = drbd_managers(model);
    for (const auto& resource : resources) {
        if (!resource.has_peers || (resource.fencing.is_on ? resource.fence_handler : resource.quorum).is_on)
            continue;
        auto& finding =
            findings.emplace_back(resource.fencing.is_on ? unhandled(resource) : unguarded(resource));
        finding.severity = Severity::warning;
        finding.resources = {resource.name};
        if (const auto manager = managers.find(resource.name);
            manager != managers.end() && model.structure[manager->second].id != resource.name)
            finding.resources.push_back(model.structure[manager->second].id);
        if (!resource.has_common)
            finding.why = "a common section could set it, but none is among the files";
    }
}

} // namespace drbd_without_fencing
} // namespace

extern const Rule drbd_without_fencing_rule{{"drbd-without-fencing",
                                             "Nothing keeps a DRBD copy that is behind from being promoted",
                                             drbd_without_fencing::page},
                                            drbd_without_fencing::check};

} // namespace ocfkit::lint
