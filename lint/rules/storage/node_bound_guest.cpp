#include "rule.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace node_bound_guest {

using config::Guest;
using Kind = Guest::Tie::Kind;
using Names = std::vector<std::string>;

constexpr std::string_view page = R"(
Proxmox's HA manager recovers a guest on any node that its rules allow, and does not ask whether that
node has the guest's disks and devices. The start fails there, and the service ends in the state `error`,
with its file on a node that cannot run it.

The rule reports a disk on local storage that is not replicated to every such node, a local ISO image, a
bind mount, a passed-through disk, USB, PCI or serial device, and storage or a mapping that is limited
to other nodes. Only a strict rule or a restricted group keeps a guest off a node.

Wrong:

    scsi0: local-lvm:vm-200-disk-0,size=8G

Right: move the disk to shared storage. Or replicate it with ZFS, and confine the guest to the nodes that
have a copy.
)";

std::string_view advice_for(Kind kind) {
    switch (kind) {
    case Kind::disk: return "move the disk to shared storage, or replicate it with ZFS";
    case Kind::image: return "eject the medium";
    case Kind::host_path: return "mount shared storage at that path on every node, and say shared=1";
    case Kind::device: return "remove the device, or give every node its own through a mapping";
    case Kind::storage: break;
    }
    return "enable the storage on those nodes";
}

/// Where a guest may be recovered.
struct OpenNodes {
    Names names; ///< sorted
    bool are_all = true;
};

OpenNodes nodes_open_to(const Guest& guest, const config::Cluster& cluster, const Affinities& affinities) {
    OpenNodes open;
    const auto service = affinities.services.find(guest.id);
    const auto rule = service != affinities.services.end() ? service->second.node_rule : std::nullopt;
    if (rule && cluster.affinity_rules[*rule].strict)
        for (const auto& node : cluster.affinity_rules[*rule].nodes)
            open.names.push_back(node.name);
    else if (cluster.nodes.empty())
        return {{cluster.surroundings.guest_nodes.begin(), cluster.surroundings.guest_nodes.end()}, false};
    else
        for (const auto& node : cluster.nodes)
            open.names.push_back(node.name);
    std::ranges::sort(open.names);
    return open;
}

/// In words. Empty if every such node has it.
std::string nodes_without(const Guest::Tie& tie, const OpenNodes& open) {
    Names lacking;
    std::ranges::set_difference(open.names, tie.nodes, std::back_inserter(lacking));
    // Where its own node is not known, that is one of them.
    const bool is_own_known = tie.nodes.empty() || !tie.nodes.front().empty();
    if (is_own_known && !lacking.empty())
        return enumerate(lacking);
    return lacking.size() > 1 || (!open.are_all && tie.nodes.size() < 2) ? "another node" : "";
}

void check_guest(const Guest& guest, const OpenNodes& open, Findings& findings) {
    Finding finding{
        .severity = Severity::warning,
        .resources = {guest.id},
        .failure = "it does not start there, or starts without its data, and has to be moved back by hand"};
    Names causes;
    Names advice;
    std::string first_nodes;
    for (const auto& tie : guest.ties) {
        const auto nodes = nodes_without(tie, open);
        if (nodes.empty())
            continue;
        first_nodes = causes.empty() || first_nodes == nodes ? nodes : "another node";
        causes.push_back(tie.what);
        finding.labels.push_back({tie.span, "not on " + nodes});
        if (std::ranges::find(advice, advice_for(tie.kind)) == advice.end())
            advice.emplace_back(advice_for(tie.kind));
    }
    if (causes.empty())
        return;
    finding.message =
        fmt::format("{} can be recovered on {}, without {}", guest.id, first_nodes, join(causes, "; "));
    finding.advice = join(advice, "; ") + ". Or confine the guest with a strict node rule";
    findings.push_back(std::move(finding));
}

void check(const Model& model, Findings& findings) {
    const auto& cluster = model.structure.cluster;
    if (cluster.surroundings.guests.empty())
        return;
    const auto affinities = resolve_affinities(
        cluster.affinity_rules, cluster.nodes.empty() ? config::most_nodes : cluster.nodes.size());
    for (const auto& guest : cluster.surroundings.guests)
        if (!guest.ties.empty())
            check_guest(guest, nodes_open_to(guest, cluster, affinities), findings);
}

} // namespace node_bound_guest
} // namespace

extern const Rule node_bound_guest_rule{
    {"node-bound-guest", "A Proxmox HA guest has a disk or device that not all of its nodes have",
     node_bound_guest::page},
    node_bound_guest::check};

} // namespace ocfkit::lint
