#include "moves.hpp"
#include "rule.hpp"
#include "shared_finding.hpp"

#include <algorithm>
#include <set>

namespace ocfkit::lint {
namespace {
namespace single_node {

constexpr std::string_view page = R"(
Location constraints leave a resource, or the promoted role of a clone, one node or none. It goes down
with that node, and so does all that depends on it. With `symmetric-cluster=false`, a resource may run
only on the nodes that a constraint names.

This is a warning, given once for each node. It is not given where one node is plainly meant:

- for a fence device, or a resource on a remote or guest node
- if the resource's id has the node's name in it
- if a constraint sets `resource-discovery`
- if another resource of the same agent is confined to another node

Wrong, in a cluster of alpha and beta:

    location web-not-beta web -inf: beta

Right:

    location web-on-alpha web 100: alpha
)";

/// A leaf that has at most one node, and not because something that it follows has.
struct Confined {
    InRole leaf;
    std::optional<std::size_t> node;
};

std::optional<Confined> confinement(const Placement& placement, InRole leaf) {
    const auto& located = placement.located(leaf.id);
    const auto* nodes = leaf.promoted ? &located.promoted : &located.runs;
    if (nodes->size() > 1) {
        nodes = &placement.nodes(leaf);
        const auto is_cause = [&](InRole primary) { return placement.nodes(primary).size() <= 1; };
        // No node at all is then a conflict, which has its own rule.
        if (nodes->size() != 1 || std::ranges::any_of(placement.primaries_of(leaf, 100), is_cause))
            return std::nullopt;
    }
    return Confined{leaf, nodes->empty() ? std::nullopt : std::optional(nodes->first())};
}

bool is_named_after(const std::string& id, const std::string& node) {
    const auto words = [](std::string text) {
        std::ranges::replace_if(
            text, [](char letter) { return letter == '-' || letter == '_' || letter == '.'; }, ' ');
        return " " + lower(text) + " ";
    };
    return words(id).find(words(node.substr(0, node.find('.')))) != npos;
}

/// What the location constraints say of one outermost resource.
struct Said {
    Span span;
    bool is_explained = false; ///< it is meant, or another rule reports it
};

std::vector<Said> read_locations(const Model& model) {
    const auto& structure = model.structure;
    std::vector<Said> said(structure.size());
    for (std::size_t at = 0; at < structure.locations.size(); ++at) {
        const auto& location = structure.cluster.locations[at];
        bool bans = false;
        bool explains = location.discovery != config::Location::Discovery::always;
        for (const auto& preference : location.preferences) {
            bans = bans || preference.score <= -config::infinity;
            explains = explains || (!preference.node.empty() && !model.instances.node_named(preference.node));
        }
        for (const auto& set : structure.locations[at])
            for (const auto id : set) {
                auto& entry = said[structure.outermost(id)];
                entry.span = bans || !entry.span ? location.span : entry.span;
                entry.is_explained = entry.is_explained || explains || (bans && is_left_by_a_tool(location));
            }
    }
    return said;
}

std::vector<Confined> find_confined(const Model& model) {
    const auto& structure = model.structure;
    std::vector<Confined> found;
    for (const auto id : structure.leaves()) {
        auto confined = confinement(model.sure.placement, {id});
        if (!confined && structure.is_promotable(id))
            confined = confinement(model.sure.placement, {id, true});
        if (confined && !structure.is_fence_device(id) && !structure.is_disabled(id))
            found.push_back(*confined);
    }
    return found;
}

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    const auto& nodes = model.instances.nodes();
    if (!model.semantics().has_cib() || std::ranges::count(nodes, "cluster", &config::Node::kind) < 2)
        return;
    const auto confined = find_confined(model);
    if (confined.empty())
        return;
    const auto said = read_locations(model);
    std::map<std::string_view, std::set<std::size_t>> homes; // by agent
    for (const auto& [leaf, node] : confined)
        if (node)
            homes[structure.agent_of(leaf.id)].insert(*node);
    std::map<std::pair<std::optional<std::size_t>, bool>, SharedFinding> by_node;
    for (const auto& [leaf, node] : confined) {
        const auto top = structure.outermost(leaf.id);
        const bool is_meant =
            node && (nodes[*node].kind != "cluster" || homes[structure.agent_of(leaf.id)].size() > 1 ||
                     is_named_after(structure[leaf.id].id, nodes[*node].name) ||
                     is_named_after(structure[top].id, nodes[*node].name));
        const bool may_be_elsewhere = !said[top].span && structure.cluster.gaps.may_lack_resources;
        if (!is_meant && !may_be_elsewhere && !said[top].is_explained)
            by_node[{node, leaf.promoted}].add(structure[top],
                                               {said[top].span ? said[top].span : structure[top].span});
    }
    const bool is_opt_in = structure.property("symmetric-cluster", true) == Truth::no;
    for (auto& [place, finding] : by_node) {
        const auto& [node, promoted] = place;
        finding.sort();
        finding.message =
            fmt::format("{} can {} {}", enumerate(finding.resources), promoted ? "be promoted" : "run",
                        node ? "only on " + nodes[*node].name : "on no node");
        finding.why = is_opt_in
                          ? "with symmetric-cluster=false, only the nodes that a constraint names are allowed"
                          : "location constraints ban the other nodes";
        finding.failure = node ? "there is no fail-over when that node is lost" : "it stays down";
        finding.advice = "allow another node; a finite score is enough to prefer one";
        findings.push_back(std::move(finding));
    }
}

} // namespace single_node
} // namespace

extern const Rule single_node_rule{
    {"single-node", "A resource has no node to fail over to", single_node::page}, single_node::check};

} // namespace ocfkit::lint
