#include "graph.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace ocfkit::lint {
namespace {

constexpr auto none = std::numeric_limits<std::uint32_t>::max();

/// Vertices that nothing leads to come first: a search from them covers the most in one interval.
std::vector<Vertex> search_roots(const Adjacency& edges) {
    std::vector<bool> is_target(edges.size());
    std::vector<Vertex> roots(edges.size());
    std::iota(roots.begin(), roots.end(), 0);
    for (const auto vertex : roots)
        for (const auto target : edges[vertex])
            is_target[target] = true;
    std::ranges::stable_partition(roots, [&](Vertex vertex) { return !is_target[vertex]; });
    return roots;
}

} // namespace

Adjacency::Adjacency(std::size_t vertices, std::span<const Edge> edges)
    : starts_(vertices + 1), targets_(edges.size()) {
    for (const auto& edge : edges)
        ++starts_[edge.from];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const auto& edge : edges)
        targets_[--starts_[edge.from]] = edge.to;
    for (std::size_t vertex = 0; vertex < vertices; ++vertex)
        if (starts_[vertex + 1] - starts_[vertex] > 1)
            std::sort(targets_.begin() + starts_[vertex], targets_.begin() + starts_[vertex + 1]);
}

Adjacency Adjacency::reversed() const {
    std::vector<Edge> edges;
    edges.reserve(targets_.size());
    for (Vertex from = 0; from < size(); ++from)
        for (const auto to : (*this)[from])
            edges.push_back({to, from});
    return {size(), edges};
}

void GraphPlan::join(std::span<const Vertex> from, std::span<const Vertex> to) {
    if (from.size() > 1 && to.size() > 1) {
        const auto hub = static_cast<Vertex>(vertices++);
        join(from, {&hub, 1});
        join({&hub, 1}, to);
        return;
    }
    for (const auto source : from)
        for (const auto target : to)
            edges.push_back({source, target});
}

Graph::Graph(const GraphPlan& plan) : edges_(plan.vertices, plan.edges), component_(plan.vertices, none) {
    find_components();
    const auto count = surely_from_.size();
    std::vector<Adjacency::Edge> pairs;
    pairs.reserve(std::max(plan.vertices, plan.edges.size()));
    for (Vertex vertex = 0; vertex < plan.vertices; ++vertex)
        pairs.push_back({component_[vertex], vertex});
    members_ = Adjacency(count, pairs);
    pairs.clear();
    for (const auto& edge : plan.edges)
        if (component_[edge.from] != component_[edge.to])
            pairs.push_back({component_[edge.from], component_[edge.to]});
    component_edges_ = Adjacency(count, pairs);

    lowest_ = surely_from_;
    for (Component component = 0; component < count; ++component)
        for (const auto next : component_edges_[component])
            lowest_[component] = std::min(lowest_[component], lowest_[next]);
    visited_in_.resize(count);
}

// Tarjan's algorithm.
void Graph::find_components() {
    struct Visit {
        Vertex vertex;
        std::span<const Vertex> unexplored;
        std::uint32_t lowest_depth;
        Component components_before;
    };
    std::vector<Visit> path;
    std::vector<Vertex> open;
    std::vector<std::uint32_t> depth(edges_.size(), none); // the place in `open`
    const auto enter = [&](Vertex vertex) {
        depth[vertex] = static_cast<std::uint32_t>(open.size());
        open.push_back(vertex);
        path.push_back({vertex, edges_[vertex], depth[vertex], static_cast<Component>(surely_from_.size())});
    };
    for (const auto root : search_roots(edges_)) {
        if (depth[root] == none)
            enter(root);
        while (!path.empty()) {
            if (auto& visit = path.back(); !visit.unexplored.empty()) {
                const auto next = visit.unexplored.front();
                visit.unexplored = visit.unexplored.subspan(1);
                if (depth[next] == none)
                    enter(next);
                else if (component_[next] == none)
                    visit.lowest_depth = std::min(visit.lowest_depth, depth[next]);
                continue;
            }
            const auto done = path.back();
            path.pop_back();
            if (done.lowest_depth < depth[done.vertex]) {
                path.back().lowest_depth = std::min(path.back().lowest_depth, done.lowest_depth);
                continue;
            }
            for (; open.size() > depth[done.vertex]; open.pop_back())
                component_[open.back()] = static_cast<Component>(surely_from_.size());
            surely_from_.push_back(done.components_before);
        }
    }
}

bool Graph::reaches(Vertex from, Vertex to) const {
    const auto goal = component_[to];
    std::vector<std::span<const Component>> unexplored;
    const auto search = ++searches_;
    for (auto at = component_[from];;) {
        if (at >= goal && lowest_[at] <= goal && visited_in_[at] != search) {
            if (surely_from_[at] <= goal)
                return true;
            visited_in_[at] = search;
            const auto next = component_edges_[at];
            unexplored.emplace_back(std::ranges::lower_bound(next, goal), next.end());
        }
        while (!unexplored.empty() && unexplored.back().empty())
            unexplored.pop_back();
        if (unexplored.empty())
            return false;
        at = unexplored.back().front();
        unexplored.back() = unexplored.back().subspan(1);
    }
}

} // namespace ocfkit::lint
