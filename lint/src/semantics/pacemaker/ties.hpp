#pragma once

#include "locations.hpp"
#include "model/graph.hpp"
#include "model/stacking.hpp"

namespace ocfkit::lint {

/// A placement graph has two vertices for each resource. A path means "runs only where that runs".
inline Vertex vertex_of(InRole leaf) {
    return (leaf.id * 2) + (leaf.promoted ? 1 : 0);
}
std::optional<InRole> leaf_at(const Structure& structure, Vertex at);

/// One "these with those" of a colocation.
struct ColocationLink {
    std::vector<InRole> dependents;
    std::vector<InRole> primaries;
    bool binds = false; ///< it is mandatory, and means the very same node
    /// A promotion follows a primary that is no clone only while that runs, and so not what that follows.
    bool while_primary_runs = false;
};

void add_tie(GraphPlan& plan, std::span<const InRole> dependents, std::span<const InRole> primaries,
             Vertex offset = 0);

/// A placement graph, with what each vertex inherits from all that it follows.
class ColocationGraph {
public:
    /// An anchor stands for one node, as does each leaf that runs once and follows no other anchor.
    ColocationGraph(const Structure& structure, const Instances& instances,
                    std::span<const AllowedNodes> located, const GraphPlan& plan,
                    std::span<const Vertex> anchors = {});

    [[nodiscard]] const Graph& graph() const { return graph_; }
    [[nodiscard]] const NodeSet& nodes(Vertex at) const { return nodes_[graph_.component(at)]; }
    [[nodiscard]] Span doubt(Vertex at) const { return doubts_[graph_.component(at)]; }
    [[nodiscard]] std::span<const Graph::Component> anchors(Vertex at) const {
        const auto& own = anchors_[graph_.component(at)];
        return own ? *own : std::span<const Graph::Component>();
    }
    [[nodiscard]] bool share_an_anchor(Vertex left, Vertex right) const;
    [[nodiscard]] bool is_spread(Vertex at) const {
        return !anchors_[graph_.component(at)] && nodes(at).size() > 1;
    }

private:
    using Anchors = std::vector<Graph::Component>;

    void inherit(Graph::Component component);

    Graph graph_;
    // By component:
    std::vector<NodeSet> nodes_;
    std::vector<Span> doubts_;
    std::vector<std::shared_ptr<const Anchors>> anchors_;
};

/// Pacemaker places a primary before its dependents. Where colocations of any score form a loop, it skips one
/// of them, and the order of the resources decides which. So none of them is a guarantee.
class Loops {
public:
    Loops(const Structure& structure, const Instances& instances, std::span<const ColocationLink> ties);

    /// Whether any binding tie gives less than it asks for.
    [[nodiscard]] bool any() const { return any_; }
    [[nodiscard]] bool in_one(ResourceId left, ResourceId right) const;
    /// Whether they are the two sides of a loop, and either half of it keeps `upper` with `lower`.
    [[nodiscard]] bool keeps_either_way(const ColocationGraph& kept, InRole upper, InRole lower) const;
    /// Adds what is left of the binding ties, and returns the anchors that this takes.
    std::vector<Vertex> add_surviving(GraphPlan& plan, std::span<const ColocationLink> ties) const;

private:
    [[nodiscard]] Graph::Component loop_of(ResourceId id) const { return graph_.component(top_[id]); }
    /// The loops that hold both a dependent and a primary of this tie.
    [[nodiscard]] std::vector<Graph::Component> crossed_by(const ColocationLink& tie) const;

    std::vector<ResourceId> top_; ///< each resource's outermost parent
    Graph graph_;
    std::vector<std::uint32_t> sizes_; ///< by component, in resources
    /// By component: one ring of binding ties among leaves that run once. Whichever is skipped, the rest
    /// still keep them on one node.
    std::vector<bool> is_ring_;
    /// By component of two resources: its first few binding ties of one with one.
    std::unordered_map<Graph::Component, std::vector<ColocationLink>> halves_;
    bool any_ = false;
};

} // namespace ocfkit::lint
