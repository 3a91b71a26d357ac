#include "restarts.hpp"

#include <algorithm>
#include <array>

namespace ocfkit::lint {

Restarts::Restarts(const Structure& structure, std::span<const Binding> bindings, Assumption assumption)
    : structure_(structure) {
    const auto is_part = [&](ResourceId id) { return structure[id].parent || structure.clone_of(id); };
    if (std::ranges::none_of(
            bindings, [&](const Binding& binding) { return std::ranges::any_of(binding.then, is_part); }))
        return;
    GraphPlan plan{structure.size() * 3};
    for (const auto& binding : bindings)
        if (!binding.then_promoted)
            add_binding(plan, binding, assumption);
    add_groups(plan, assumption);
    graph_.emplace(plan);
    backwards_ = graph_->edges().reversed();
}

void Restarts::add_binding(GraphPlan& plan, const Binding& binding, Assumption assumption) const {
    const auto each = [](std::span<const ResourceId> ids, std::initializer_list<Way> ways) {
        std::vector<Vertex> vertices;
        for (const auto id : ids)
            for (const auto way : ways)
                vertices.push_back(vertex(id, way));
        return vertices;
    };
    std::vector<ResourceId> clones;
    std::vector<ResourceId> others;
    for (const auto id : binding.first)
        (structure_.clone_of(id) ? clones : others).push_back(id);
    std::vector<ResourceId> interleaved;
    std::vector<Vertex> rest;
    for (const auto id : binding.then)
        if (!structure_.clone_of(id))
            rest.push_back(vertex(id, structure_[id].parent ? Way::unheard : Way::heard));
        else if (holds(structure_.flag(id, "interleave", false), assumption))
            interleaved.push_back(id);
        else
            rest.push_back(vertex(id, Way::forced_on_clone));

    plan.join(each(others, {Way::heard, Way::unheard}), rest);
    plan.join(each(others, {Way::heard, Way::unheard}), each(interleaved, {Way::forced_on_clone}));
    plan.join(each(clones, {Way::heard, Way::forced_on_clone}), rest);
    plan.join(each(clones, {Way::heard}), each(interleaved, {Way::heard}));
    plan.join(each(clones, {Way::forced_on_clone, Way::unheard}), each(interleaved, {Way::unheard}));
}

void Restarts::add_groups(GraphPlan& plan, Assumption assumption) const {
    std::vector<bool> is_entered(plan.vertices);
    for (const auto& edge : plan.edges)
        is_entered[edge.to] = true;
    for (ResourceId id = 0; id < structure_.size(); ++id) {
        if (structure_[id].kind != Resource::Kind::group || structure_[id].parent)
            continue;
        const auto& members = structure_[id].children;
        const bool in_turn = holds(structure_.flag(id, "ordered", true), assumption);
        bool entered = false;
        for (std::size_t at = 0; at < members.size(); ++at) {
            plan.edges.push_back({vertex(id, Way::heard), vertex(members[at], Way::heard)});
            if (in_turn && at > 0)
                plan.edges.push_back({vertex(members[at - 1], Way::heard), vertex(members[at], Way::heard)});
            if (in_turn && entered)
                plan.edges.push_back(
                    {vertex(members[at - 1], Way::unheard), vertex(members[at], Way::unheard)});
            entered = entered || is_entered[vertex(members[at], Way::unheard)];
        }
    }
}

bool Restarts::reaches(Vertex from, ResourceId upper) const {
    return std::ranges::any_of(std::array{Way::heard, Way::forced_on_clone, Way::unheard},
                               [&](Way way) { return graph_->reaches(from, vertex(upper, way)); });
}

bool Restarts::failure_reaches(ResourceId failed, ResourceId upper) const {
    const auto group = structure_[failed].parent;
    return reaches(vertex(failed, Way::heard), upper) ||
           (group && reaches(vertex(*group, Way::heard), upper));
}

std::optional<ResourceId> Restarts::lost_from(ResourceId upper, ResourceId lower) const {
    if (!graph_)
        return std::nullopt;
    upper = structure_.clone_of(upper).value_or(upper);
    const auto unit = structure_.clone_of(lower).value_or(lower);
    if (!failure_reaches(unit, upper))
        return lower;
    std::vector<Vertex> pending{vertex(unit, Way::unheard)};
    std::unordered_set<Vertex> seen;
    while (!pending.empty()) {
        const auto at = pending.back();
        pending.pop_back();
        if (reaches(at, upper))
            continue;
        if (const ResourceId id = at / 3;
            id < structure_.size() && at == vertex(id, Way::heard) && !failure_reaches(id, upper))
            return id;
        std::ranges::copy_if(backwards_[at], std::back_inserter(pending),
                             [&](Vertex earlier) { return seen.insert(earlier).second; });
    }
    return std::nullopt;
}

} // namespace ocfkit::lint
