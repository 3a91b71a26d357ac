#pragma once

#include "graph.hpp"
#include "locations.hpp"

namespace ocfkit::lint {

/// A leaf, in any role or promoted.
struct InRole {
    ResourceId id = 0;
    bool promoted = false;
};

/// A mandatory anti-colocation.
struct Separation {
    std::vector<InRole> dependents;
    std::vector<InRole> primaries;
    const config::Colocation* constraint = nullptr;
};

/// Where Pacemaker can put things. docs/pacemaker.md lists the forms that hold, and those that do not.
class Placement {
public:
    Placement(const Structure& structure, const Instances& instances, Outlook outlook);

    /// Whether `upper` never runs on one node while `lower` is up only on another.
    [[nodiscard]] bool keeps_with(InRole upper, InRole lower) const;
    /// Whether colocations confine `dependent` to the nodes where `primary` is up.
    [[nodiscard]] bool follows(InRole dependent, InRole primary) const;
    /// Whether both follow, or are, something that runs on one node.
    [[nodiscard]] bool share_an_anchor(InRole left, InRole right) const;
    [[nodiscard]] bool keeps_apart(ResourceId left, ResourceId right) const;
    /// Whether it can be up on several nodes at once.
    [[nodiscard]] bool is_spread(InRole leaf) const;

    /// The nodes left to it by its own locations and by those of all that it follows.
    [[nodiscard]] const NodeSet& nodes(InRole leaf) const { return nodes_[follows_.component(vertex(leaf))]; }
    [[nodiscard]] const Whereabouts& located(ResourceId id) const { return located_[id]; }
    /// The leaves that it is colocated with directly; the first `most` of them.
    [[nodiscard]] std::vector<InRole> primaries_of(InRole leaf, std::size_t most) const;
    /// A rule that could not be evaluated, and that bears on where it runs.
    [[nodiscard]] Span doubt(InRole leaf) const { return doubts_[follows_.component(vertex(leaf))]; }
    [[nodiscard]] const std::vector<Separation>& separations() const { return separations_; }

    /// Whether a colocation by this node attribute means the very same node.
    static Truth singles_out_nodes(const Instances& instances, const std::string& attribute);

private:
    static Vertex vertex(InRole leaf) { return (leaf.id * 2) + (leaf.promoted ? 1 : 0); }
    [[nodiscard]] std::optional<InRole> leaf_at(Vertex at) const;

    void add_groups(GraphPlan& plan) const;
    void add_colocation(GraphPlan& plan, const config::Colocation& colocation, const Members& members);
    void add_interleaving(GraphPlan& plan, const config::Order& order, const Members& members) const;
    [[nodiscard]] std::vector<InRole> ends(std::span<const ResourceId> members, config::Role role,
                                           bool as_primary) const;
    void propagate();

    const Structure& structure_;
    const Instances& instances_;
    Outlook outlook_;
    std::vector<Whereabouts> located_;
    Graph follows_;
    std::vector<Separation> separations_;
    // By component:
    std::vector<NodeSet> nodes_;
    std::vector<Span> doubts_;
    std::vector<std::shared_ptr<const std::vector<Graph::Component>>> anchors_;
};

} // namespace ocfkit::lint
