#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ocfkit::lint {

using Vertex = std::uint32_t;

/// The edges that leave each vertex, in ascending order.
class Adjacency {
public:
    struct Edge {
        Vertex from;
        Vertex to;
    };

    Adjacency() = default;
    Adjacency(std::size_t vertices, std::span<const Edge> edges);

    [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
    [[nodiscard]] std::span<const Vertex> operator[](Vertex vertex) const {
        return {targets_.data() + starts_[vertex], targets_.data() + starts_[vertex + 1]};
    }
    [[nodiscard]] Adjacency reversed() const;

private:
    std::vector<std::uint32_t> starts_{0};
    std::vector<Vertex> targets_;
};

/// A graph while it is being described.
struct GraphPlan {
    std::size_t vertices = 0;
    std::vector<Adjacency::Edge> edges;

    /// Connects each of `from` to each of `to`, through a new vertex where that takes fewer edges.
    void join(std::span<const Vertex> from, std::span<const Vertex> to);
};

/// A directed graph that answers "does a path lead from here to there?". It is built in linear time, and
/// answers for chains, trees and hubs take no search. Nothing recurses, so depth is no limit.
class Graph {
public:
    using Component = std::uint32_t;

    Graph() = default;
    explicit Graph(const GraphPlan& plan);

    [[nodiscard]] bool reaches(Vertex from, Vertex to) const;
    [[nodiscard]] const Adjacency& edges() const { return edges_; }

    /// Strongly connected components are numbered so that each comes after all that it leads to.
    [[nodiscard]] Component component(Vertex vertex) const { return component_[vertex]; }
    [[nodiscard]] const Adjacency& members() const { return members_; }
    [[nodiscard]] const Adjacency& component_edges() const { return component_edges_; }

private:
    void find_components();

    Adjacency edges_;
    Adjacency members_;
    Adjacency component_edges_;
    std::vector<Component> component_;
    std::vector<Component> surely_from_; ///< a component reaches all from this number up to its own
    std::vector<Component> lowest_;      ///< and none below this
    mutable std::vector<std::uint32_t> visited_in_;
    mutable std::uint32_t searches_ = 0;
};

} // namespace ocfkit::lint
