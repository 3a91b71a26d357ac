#include "ties.hpp"

#include <algorithm>
#include <map>

namespace ocfkit::lint {
namespace {

/// Past this many, anchors are forgotten, which can only cause a false alarm.
constexpr std::size_t most_anchors = 256;
constexpr std::size_t most_halves = 8; ///< likewise

template <class Projection>
std::vector<Vertex> vertices_of(std::span<const InRole> leaves, Projection projection) {
    std::vector<Vertex> vertices(leaves.size());
    std::ranges::transform(leaves, vertices.begin(), projection);
    return vertices;
}

/// Gives each primary an anchor of its own, which the dependents share.
void add_meetings(GraphPlan& plan, std::vector<Vertex>& anchors, std::span<const InRole> dependents,
                  std::span<const InRole> primaries) {
    const auto before = anchors.size();
    for (const auto primary : primaries) {
        anchors.push_back(static_cast<Vertex>(plan.vertices++));
        plan.edges.push_back({vertex_of(primary), anchors.back()});
    }
    plan.join(vertices_of(dependents, vertex_of), std::span(anchors).subspan(before));
}

void sort_uniquely(std::vector<std::uint32_t>& numbers) {
    std::ranges::sort(numbers);
    numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
}

} // namespace

std::optional<InRole> leaf_at(const Structure& structure, Vertex at) {
    const InRole leaf{at / 2, at % 2 == 1};
    const bool exists = leaf.id < structure.size() && structure.is_leaf(leaf.id) &&
                        (!leaf.promoted || structure.is_promotable(leaf.id));
    return exists ? std::optional(leaf) : std::nullopt;
}

void add_tie(GraphPlan& plan, std::span<const InRole> dependents, std::span<const InRole> primaries,
             Vertex offset) {
    const auto shifted = [offset](InRole leaf) { return vertex_of(leaf) + offset; };
    plan.join(vertices_of(dependents, shifted), vertices_of(primaries, shifted));
}

ColocationGraph::ColocationGraph(const Structure& structure, const Instances& instances,
                                 std::span<const AllowedNodes> located, const GraphPlan& plan,
                                 std::span<const Vertex> anchors)
    : graph_(plan), nodes_(graph_.members().size(), NodeSet::all_of(instances.nodes().size())),
      doubts_(nodes_.size()), anchors_(nodes_.size()) {
    for (const auto anchor : anchors)
        anchors_[graph_.component(anchor)] = std::make_shared<const Anchors>(1, graph_.component(anchor));
    for (Graph::Component component = 0; component < nodes_.size(); ++component) {
        inherit(component);
        for (const auto member : graph_.members()[component])
            if (const auto leaf = leaf_at(structure, member)) {
                const auto& own = located[leaf->id];
                nodes_[component] = nodes_[component] & (leaf->promoted ? own.promoted : own.runs);
                doubts_[component] = own.doubt ? own.doubt : doubts_[component];
                if (!anchors_[component] && instances.copies(leaf->id, leaf->promoted) <= 1)
                    anchors_[component] = std::make_shared<const Anchors>(1, component);
            }
    }
}

void ColocationGraph::inherit(Graph::Component component) {
    auto& anchors = anchors_[component];
    Anchors merged;
    for (const auto next : graph_.component_edges()[component]) {
        nodes_[component] = nodes_[component] & nodes_[next];
        doubts_[component] = doubts_[next] ? doubts_[next] : doubts_[component];
        if (!anchors)
            anchors = anchors_[next];
        else if (anchors_[next] && anchors_[next] != anchors && merged.size() < most_anchors)
            merged.insert(merged.end(), anchors_[next]->begin(), anchors_[next]->end());
    }
    if (merged.empty())
        return;
    merged.insert(merged.end(), anchors->begin(), anchors->end());
    sort_uniquely(merged);
    merged.resize(std::min(merged.size(), most_anchors));
    anchors = std::make_shared<const Anchors>(std::move(merged));
}

bool ColocationGraph::share_an_anchor(Vertex left, Vertex right) const {
    const auto& ours = anchors_[graph_.component(left)];
    const auto& theirs = anchors_[graph_.component(right)];
    return ours && theirs && std::ranges::any_of(*ours, [&](auto anchor) {
               return std::ranges::binary_search(*theirs, anchor);
           });
}

Loops::Loops(const Structure& structure, const Instances& instances, std::span<const ColocationLink> ties) {
    for (ResourceId id = 0; id < structure.size(); ++id)
        top_.push_back(structure[id].parent ? top_[*structure[id].parent] : id);
    GraphPlan plan{structure.size()};
    const auto top = [this](InRole leaf) { return top_[leaf.id]; };
    for (const auto& tie : ties)
        plan.join(vertices_of(tie.dependents, top), vertices_of(tie.primaries, top));
    graph_ = Graph(plan);
    sizes_.resize(graph_.members().size());
    for (ResourceId id = 0; id < structure.size(); ++id)
        ++sizes_[graph_.component(id)];

    is_ring_.assign(sizes_.size(), true);
    const auto runs_as_one = [&](InRole leaf) {
        const auto group = structure.group_of(leaf.id);
        return instances.copies(leaf.id, leaf.promoted) <= 1 &&
               (!group || structure.flag(*group, "collocated", true) == Truth::yes);
    };
    std::map<ResourceId, ResourceId> successors;
    for (const auto& tie : ties) {
        const auto loops = crossed_by(tie);
        any_ = any_ || (tie.binds && (tie.while_primary_runs || !loops.empty()));
        if (loops.empty())
            continue;
        if (tie.binds && tie.dependents.size() == 1 && tie.primaries.size() == 1 && sizes_[loops[0]] == 2 &&
            halves_[loops[0]].size() < most_halves)
            halves_[loops[0]].push_back(tie);
        std::map<Graph::Component, InRole> primaries;
        for (const auto primary : tie.primaries)
            if (const auto loop = loop_of(primary.id); std::ranges::binary_search(loops, loop))
                is_ring_[loop] = is_ring_[loop] && tie.binds && !tie.while_primary_runs &&
                                 runs_as_one(primary) &&
                                 top(primaries.emplace(loop, primary).first->second) == top(primary);
        for (const auto dependent : tie.dependents)
            if (const auto found = primaries.find(loop_of(dependent.id)); found != primaries.end()) {
                const auto next = top(found->second);
                is_ring_[found->first] = is_ring_[found->first] && runs_as_one(dependent) &&
                                         successors.emplace(top(dependent), next).first->second == next;
            }
    }
}

bool Loops::in_one(ResourceId left, ResourceId right) const {
    return top_[left] != top_[right] && loop_of(left) == loop_of(right);
}

bool Loops::keeps_either_way(const ColocationGraph& kept, InRole upper, InRole lower) const {
    const auto found = halves_.find(loop_of(lower.id));
    if (found == halves_.end())
        return false;
    const auto follows = [&](InRole from, InRole to) {
        return kept.graph().reaches(vertex_of(from), vertex_of(to));
    };
    const auto leads_down = [&](const ColocationLink& half) {
        return in_one(half.dependents[0].id, lower.id) && follows(upper, half.dependents[0]) &&
               follows(half.primaries[0], lower);
    };
    const auto leads_up = [&](const ColocationLink& half) {
        const auto primary = half.primaries[0];
        return in_one(primary.id, lower.id) && follows(lower, half.dependents[0]) &&
               kept.share_an_anchor(vertex_of(primary), vertex_of(upper)) &&
               (!half.while_primary_runs || follows(upper, primary));
    };
    return std::ranges::any_of(found->second, leads_down) && std::ranges::any_of(found->second, leads_up);
}

std::vector<Graph::Component> Loops::crossed_by(const ColocationLink& tie) const {
    const auto loops_of = [this](std::span<const InRole> leaves) {
        std::vector<Graph::Component> loops;
        for (const auto leaf : leaves)
            if (sizes_[loop_of(leaf.id)] > 1)
                loops.push_back(loop_of(leaf.id));
        sort_uniquely(loops);
        return loops;
    };
    std::vector<Graph::Component> crossed;
    std::ranges::set_intersection(loops_of(tie.dependents), loops_of(tie.primaries),
                                  std::back_inserter(crossed));
    return crossed;
}

std::vector<Vertex> Loops::add_surviving(GraphPlan& plan, std::span<const ColocationLink> ties) const {
    std::vector<Vertex> anchors;
    std::map<Graph::Component, Vertex> anchor_of_ring;
    for (const auto& tie : ties) {
        if (!tie.binds)
            continue;
        const auto loops = crossed_by(tie);
        // Splits a side into those outside the crossed loops and those inside.
        const auto split = [&](std::span<const InRole> side) {
            std::pair<std::vector<InRole>, std::vector<InRole>> parts;
            for (const auto leaf : side)
                (std::ranges::binary_search(loops, loop_of(leaf.id)) ? parts.second : parts.first)
                    .push_back(leaf);
            return parts;
        };
        const auto [free_dependents, looped_dependents] = split(tie.dependents);
        const auto [free_primaries, looped_primaries] = split(tie.primaries);
        if (tie.while_primary_runs) {
            add_meetings(plan, anchors, free_dependents, tie.primaries);
        } else {
            add_tie(plan, free_dependents, tie.primaries);
            add_tie(plan, looped_dependents, free_primaries);
        }
        for (const auto* side : {&looped_dependents, &looped_primaries})
            for (const auto leaf : *side) {
                if (!is_ring_[loop_of(leaf.id)])
                    continue;
                const auto [anchor, is_new] =
                    anchor_of_ring.emplace(loop_of(leaf.id), static_cast<Vertex>(plan.vertices));
                if (is_new)
                    anchors.push_back(static_cast<Vertex>(plan.vertices++));
                plan.edges.push_back({vertex_of(leaf), anchor->second});
            }
    }
    return anchors;
}

} // namespace ocfkit::lint
