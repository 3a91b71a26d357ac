#pragma once

#include "ties.hpp"

namespace ocfkit::lint {

/// A mandatory anti-colocation.
struct Separation {
    std::vector<InRole> dependents;
    std::vector<InRole> primaries;
    const config::Colocation* constraint = nullptr;
};

/// A colocation that does not keep two together: its score is finite, or negative.
struct Leaning {
    InRole dependent;
    InRole primary;
    int score = 0;
};

/// Where Pacemaker can put things. docs/reference/pacemaker.md lists the forms that hold.
class Placement {
public:
    Placement(const Structure& structure, const Instances& instances, Assumption assumption);

    /// Whether `upper` never runs on one node while `lower` is up only on another.
    [[nodiscard]] bool keeps_with(InRole upper, InRole lower) const;
    /// Whether it can be up on several nodes at once.
    [[nodiscard]] bool is_spread(InRole leaf) const { return kept().is_spread(entry(leaf)); }
    /// Whether colocations form a loop through both, of which Pacemaker skips one.
    [[nodiscard]] bool in_one_loop(ResourceId left, ResourceId right) const {
        return loops_->in_one(left, right);
    }
    /// A clone that an interleaved `leaf` waits for node by node, and is not colocated with. Where that has
    /// no copy, the copy of `leaf` is withdrawn after whatever follows it has been placed.
    [[nodiscard]] std::optional<ResourceId> withdrawn_by(InRole leaf) const;

    // The rest tells what the constraints ask for, whether or not Pacemaker can keep to it.

    /// Whether colocations confine `dependent` to the nodes where `primary` is up.
    [[nodiscard]] bool follows(InRole dependent, InRole primary) const {
        return asked_->graph().reaches(vertex_of(dependent), vertex_of(primary));
    }
    /// Whether both follow, or are, something that runs on one node.
    [[nodiscard]] bool share_an_anchor(InRole left, InRole right) const {
        return asked_->share_an_anchor(vertex_of(left), vertex_of(right));
    }
    [[nodiscard]] bool keeps_apart(ResourceId left, ResourceId right) const;
    /// The nodes left to it by its own locations and by those of all that it follows.
    [[nodiscard]] const NodeSet& nodes(InRole leaf) const { return asked_->nodes(vertex_of(leaf)); }
    [[nodiscard]] const AllowedNodes& located(ResourceId id) const { return located_[id]; }
    /// The leaves that it is colocated with directly; the first `most` of them.
    [[nodiscard]] std::vector<InRole> primaries_of(InRole leaf, std::size_t most) const;
    /// A rule that could not be evaluated, and that bears on where it runs.
    [[nodiscard]] Span doubt(InRole leaf) const { return asked_->doubt(vertex_of(leaf)); }
    [[nodiscard]] const std::vector<Separation>& separations() const { return separations_; }
    [[nodiscard]] const std::vector<Leaning>& leanings() const { return leanings_; }
    /// Of all that it follows or is, those that run once and follow no other such.
    [[nodiscard]] std::vector<InRole> anchors(InRole leaf) const;

    /// Whether a colocation by this node attribute means the very same node.
    static Truth singles_out_nodes(const Instances& instances, const std::string& attribute);

private:
    void add_groups(GraphPlan& plan, Vertex offset) const;
    void add_colocation(std::vector<ColocationLink>& ties, const config::Colocation& colocation,
                        const Members& members);
    [[nodiscard]] bool means_same_node(const config::Colocation& colocation, const Members& members) const;
    [[nodiscard]] std::vector<ColocationLink> find_pairings() const;
    void find_withdrawals(std::span<const ColocationLink> pairings);
    [[nodiscard]] bool is_interleaved(ResourceId id) const;
    [[nodiscard]] std::vector<InRole> ends(std::span<const ResourceId> members, config::Role role,
                                           bool as_primary, bool copy_by_copy = false) const;

    [[nodiscard]] const ColocationGraph& kept() const { return kept_ ? *kept_ : *asked_; }
    /// Where a leaf's paths in kept() begin.
    [[nodiscard]] Vertex entry(InRole leaf) const {
        return vertex_of(leaf) + (structure_.clone_of(leaf.id) ? paired_ : 0);
    }

    const Structure& structure_;
    const Instances& instances_;
    Assumption assumption_;
    std::vector<AllowedNodes> located_;
    std::vector<Separation> separations_;
    std::vector<Leaning> leanings_;
    std::optional<Loops> loops_;
    std::optional<ColocationGraph> asked_;
    std::optional<ColocationGraph> kept_; ///< only if Pacemaker keeps to less than is asked
    /// Interleaved orders take effect after all is placed, so a path may go from them to colocations, and not
    /// back. In kept_ they link a second copy of the vertices, which begins here.
    Vertex paired_ = 0;
    std::vector<std::optional<ResourceId>> withdrawn_by_; ///< by component of kept_
};

} // namespace ocfkit::lint
