#pragma once

#include "model/graph.hpp"
#include "steps.hpp"

namespace ocfkit::lint {

/// The restarts that Pacemaker loses on their way. An order from a group or clone passes on a restart of the
/// whole, and a failure inside it. It misses a restart that another order brings to a part: to a group's
/// member by name, or to a copy that is interleaved with a clone which was itself restarted as a whole.
class Restarts {
public:
    Restarts(const Structure& structure, std::span<const Binding> bindings, Assumption assumption);

    /// A resource whose failure restarts `lower` and not `upper`, though orders lead from one to the other.
    [[nodiscard]] std::optional<ResourceId> lost_from(ResourceId upper, ResourceId lower) const;

private:
    /// How a restart has come to a resource. A graph has one vertex for each way.
    enum class Way : std::uint8_t { heard, forced_on_clone, unheard };

    static Vertex vertex(ResourceId id, Way way) { return (id * 3) + static_cast<Vertex>(way); }
    void add_binding(GraphPlan& plan, const Binding& binding, Assumption assumption) const;
    void add_groups(GraphPlan& plan, Assumption assumption) const;
    [[nodiscard]] bool reaches(Vertex from, ResourceId upper) const;
    [[nodiscard]] bool failure_reaches(ResourceId failed, ResourceId upper) const;

    const Structure& structure_;
    std::optional<Graph> graph_; ///< only if some restart can go unheard
    Adjacency backwards_;
};

} // namespace ocfkit::lint
