#include "model/evidence.hpp"
#include "rule.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace group_order {

constexpr std::string_view page = R"(
A group starts its members in turn, and stops them in reverse. Few servers' parameters say which mount they
use, but a group that has both suggests it. This warning is for a member that stands ahead of what it
probably needs:

- a server ahead of a mount or a volume, or a mount ahead of a volume, unless something else is known to use
  that storage, or it begins the storage of a later server;
- a server that binds to its own address, such as an SAP instance, ahead of all the group's addresses.

A resource that no profile describes counts as a server. If it is what brings the storage, say so with a
comment such as `# ocf-lint: fs-data needs attach-disk`. The rule also covers drbd-reactor's lists.

Wrong:

    group shop app fs-data

Right:

    group shop fs-data app
)";

using Leaves = std::span<const ResourceId>;

Finding ahead_of(const Model& model, ResourceId group, ResourceId early, ResourceId late,
                 std::string_view what, std::string_view failure) {
    const auto& structure = model.structure;
    const auto& upper = structure[early];
    const auto& lower = structure[late];
    return {.severity = Severity::warning,
            .resources = {upper.id, lower.id},
            .message = fmt::format("{} starts before the {} {} in group {}, and stops after it", upper.id,
                                   what, lower.id, structure[group].id),
            .labels = {{upper.listed_at ? upper.listed_at : upper.span, "this starts first"},
                       {lower.listed_at ? lower.listed_at : lower.span, fmt::format("the {}", what)}},
            .failure = std::string(failure),
            .advice = fmt::format("if {0} uses {1}, put {0} after {1}", upper.id, lower.id)};
}

/// Looks for users of one layer ahead of the storage of the layers beneath it.
void check_layer(const Model& model, ResourceId group, Leaves members, Layer layer, Findings& findings) {
    const auto& evidence = model.evidence();
    const auto is_user = [&](ResourceId id) {
        return evidence.layer(id) == layer && (layer == Layer::server || evidence.mounts_a_disk(id));
    };
    const auto last_user = std::find_if(members.rbegin(), members.rend(), is_user);
    std::optional<ResourceId> nearest; // the last user so far
    std::optional<ResourceId> bare;    // one that has no storage ahead of it, and is known to be a user
    bool has_storage = false;
    for (const auto id : members) {
        if (evidence.layer(id) < layer) {
            const auto early = bare.value_or(nearest.value_or(id));
            const bool has_early = bare || (nearest && *last_user < id);
            const bool is_own = !evidence.carries(id) && !evidence.needs(id, "nfs-export") &&
                                !evidence.is_reported(id) && !model.declared.names(id);
            if (has_early && is_own && !evidence.is_reported(early) &&
                (layer == Layer::server || !evidence.rests_on_storage(early))) {
                findings.push_back(
                    ahead_of(model, group, early, id, evidence.layer(id) == Layer::mount ? "mount" : "volume",
                             "it finds no data there, or the node's own, and keeps the storage "
                             "busy when that is to stop"));
                return;
            }
            has_storage = true;
        } else if (is_user(id)) {
            nearest = id;
            if (!has_storage && !bare && evidence.is_described(id) && !evidence.rests_on_storage(id))
                bare = id;
        }
    }
}

void check_addresses(const Model& model, ResourceId group, Leaves members, Findings& findings) {
    const auto& evidence = model.evidence();
    const auto address =
        std::ranges::find_if(members, [&](auto id) { return evidence.provision(id, "address") != nullptr; });
    const auto early =
        std::find_if(members.begin(), address, [&](auto id) { return evidence.needs(id, "own-address"); });
    if (address != members.end() && early != address && !evidence.is_reported(*early))
        findings.push_back(ahead_of(model, group, *early, *address, "address",
                                    "it cannot bind to its address, or loses it while it runs"));
}

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    if (!model.semantics().has_cib() && !structure.cluster.has_promoters)
        return;
    for (ResourceId id = 0; id < structure.size(); ++id) {
        const auto members = structure.leaves(id);
        if (structure[id].kind != Resource::Kind::group || members.size() < 2 ||
            structure.flag(id, "ordered", true) != Truth::yes)
            continue;
        const auto before = findings.size();
        check_layer(model, id, members, Layer::mount, findings);
        if (findings.size() == before)
            check_layer(model, id, members, Layer::server, findings);
        if (findings.size() == before)
            check_addresses(model, id, members, findings);
    }
}

} // namespace group_order
} // namespace

extern const Rule group_order_rule{
    {"group-order", "A member of a group stands ahead of what it probably needs", group_order::page},
    group_order::check};

} // namespace ocfkit::lint
