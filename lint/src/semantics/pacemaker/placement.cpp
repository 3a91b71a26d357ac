#include "placement.hpp"

#include "steps.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {

using config::Role;

/// A clone that waits for more clones than this is taken not to be colocated with them all.
constexpr std::size_t most_awaited = 256;

/// The members of a set that a neighbouring set is tied to.
std::span<const ResourceId> facing(const config::ResourceSet& set, std::span<const ResourceId> members,
                                   bool as_primary) {
    if (!set.sequential || members.empty())
        return members;
    return as_primary ? members.last(1) : members.first(1);
}

/// Pacemaker ties a promotion to another promotion, or to a running resource that is no clone. It ignores the
/// role of a cloned group.
void weaken_for_promotion(const Structure& structure, ColocationLink& tie) {
    const auto in_group = [&](InRole leaf) { return structure.group_of(leaf.id).has_value(); };
    const auto is_any_copy = [&](InRole leaf) { return structure.clone_of(leaf.id) && !leaf.promoted; };
    if (std::ranges::any_of(tie.dependents, in_group) || std::ranges::any_of(tie.primaries, is_any_copy))
        tie.binds = false;
    else
        tie.while_primary_runs = std::ranges::none_of(tie.primaries, &InRole::promoted);
}

} // namespace

Placement::Placement(const Structure& structure, const Instances& instances, Assumption assumption)
    : structure_(structure), instances_(instances), assumption_(assumption),
      located_(locate(structure, instances, assumption)) {
    std::vector<ColocationLink> ties;
    for (std::size_t at = 0; at < structure.colocations.size(); ++at)
        add_colocation(ties, structure.cluster.colocations[at], structure.colocations[at]);
    const auto pairings = find_pairings();
    const auto vertices = static_cast<Vertex>(structure.size() * 2);

    GraphPlan asked{vertices};
    add_groups(asked, 0);
    for (const auto& list : {std::span<const ColocationLink>(ties), std::span(pairings)})
        for (const auto& tie : list)
            if (tie.binds)
                add_tie(asked, tie.dependents, tie.primaries);
    asked_.emplace(structure, instances, located_, asked);

    loops_.emplace(structure, instances, ties);
    if (!loops_->any() && pairings.empty())
        return;
    paired_ = pairings.empty() ? 0 : vertices;
    GraphPlan kept{vertices + paired_};
    add_groups(kept, 0);
    const auto anchors = loops_->add_surviving(kept, ties);
    if (paired_ != 0)
        add_groups(kept, paired_);
    for (Vertex at = 0; at < paired_; ++at)
        kept.edges.push_back({at + paired_, at});
    for (const auto& pairing : pairings)
        if (pairing.binds)
            add_tie(kept, pairing.dependents, pairing.primaries, paired_);
    kept_.emplace(structure, instances, located_, kept, anchors);
    find_withdrawals(pairings);
}

void Placement::add_groups(GraphPlan& plan, Vertex offset) const {
    const auto link = [&](InRole from, InRole to) {
        plan.edges.push_back({vertex_of(from) + offset, vertex_of(to) + offset});
    };
    for (ResourceId id = 0; id < structure_.size(); ++id) {
        const bool promotable = structure_.is_promotable(id);
        if (promotable && structure_.is_leaf(id))
            link({id, true}, {id});
        if (structure_[id].kind != Resource::Kind::group ||
            !holds(structure_.flag(id, "collocated", true), assumption_))
            continue;
        const auto& members = structure_[id].children;
        for (std::size_t at = 1; at < members.size(); ++at) {
            link({members[at]}, {members[at - 1]});
            if (promotable)
                link({members[at], true}, {members[at - 1], true});
        }
    }
}

bool Placement::is_interleaved(ResourceId id) const {
    return structure_.clone_of(id) && holds(structure_.flag(id, "interleave", false), assumption_);
}

/// A group follows through its first member, and is followed through its last. Nothing follows one that is
/// not collocated, except as a clone's copy, which counts only if all of it is on one node.
std::vector<InRole> Placement::ends(std::span<const ResourceId> members, Role role, bool as_primary,
                                    bool copy_by_copy) const {
    std::vector<InRole> found;
    for (const auto member : members) {
        auto leaves = structure_.leaves(member);
        const auto group = structure_.is_leaf(member) ? std::nullopt : structure_.group_of(member);
        const bool promotable = structure_.is_promotable(member);
        if (leaves.empty() || role == Role::stopped ||
            (role == Role::unpromoted && promotable && !as_primary))
            continue;
        if (!as_primary)
            leaves = leaves.first(1);
        else if (!group || holds(structure_.flag(*group, "collocated", true), assumption_))
            leaves = leaves.last(1);
        else if (!structure_.clone_of(member) || copy_by_copy)
            continue;
        structure_.budget.spend(leaves.size() / 8, structure_[member].span);
        for (const auto leaf : leaves)
            found.push_back({leaf, role == Role::promoted && promotable});
    }
    return found;
}

Truth Placement::singles_out_nodes(const Instances& instances, const std::string& attribute) {
    if (attribute.empty() || attribute == "#uname" || attribute == "#id")
        return Truth::yes;
    auto answer = Truth::yes;
    std::unordered_set<std::string> values;
    for (const auto& node : instances.nodes()) {
        const auto* setting = config::find_setting(node.attributes, attribute);
        if (setting == nullptr && attribute != "#kind")
            answer = Truth::unknown;
        else if (!values.insert(setting != nullptr ? lower(setting->value) : node.kind).second)
            return Truth::no;
    }
    return answer;
}

/// Pacemaker reads node-attribute only in a plain constraint, and not when it picks among a clone's nodes.
bool Placement::means_same_node(const config::Colocation& colocation, const Members& members) const {
    if (colocation.node_attribute.empty() || form_of(structure_, colocation) != Form::plain ||
        members[0].empty() || members[1].empty())
        return true;
    const auto primary = members[1].front();
    if (structure_[primary].kind == Resource::Kind::clone &&
        (colocation.sets[1].role != Role::any || !is_interleaved(members[0].front())))
        return true;
    return holds(singles_out_nodes(instances_, colocation.node_attribute), assumption_);
}

void Placement::add_colocation(std::vector<ColocationLink>& ties, const config::Colocation& colocation,
                               const Members& members) {
    if (!holds(config::evaluate(colocation.lifetime, {}), assumption_) ||
        form_of(structure_, colocation) == Form::two_tags)
        return;
    const bool can_bind = means_same_node(colocation, members) && !structure_.names_inside_clone(colocation);
    const auto tie = [&](int score, std::span<const ResourceId> dependents, Role dependent_role,
                         std::span<const ResourceId> primaries, Role primary_role) {
        if (score == 0)
            return;
        const bool copy_by_copy = primary_role == Role::any && std::ranges::any_of(dependents, [&](auto id) {
                                      return is_interleaved(id);
                                  });
        ColocationLink added{ends(dependents, dependent_role, false),
                             ends(primaries, primary_role, true, copy_by_copy),
                             can_bind && score >= config::infinity};
        if (std::ranges::any_of(added.dependents, &InRole::promoted))
            weaken_for_promotion(structure_, added);
        if (score <= -config::infinity && primary_role != Role::unpromoted)
            separations_.push_back({added.dependents, added.primaries, &colocation});
        if (score < config::infinity && !added.dependents.empty() && !added.primaries.empty())
            leanings_.push_back({added.dependents.front(), added.primaries.front(), score});
        ties.push_back(std::move(added));
        // What Pacemaker then ignores still decides what it places first.
        const auto is_ignored = [&](Role role, bool as_primary) {
            return
                [=, this](ResourceId id) { return ends({&id, 1}, role, as_primary, copy_by_copy).empty(); };
        };
        if (std::ranges::any_of(dependents, is_ignored(dependent_role, false)) ||
            std::ranges::any_of(primaries, is_ignored(primary_role, true)))
            ties.push_back({ends(dependents, Role::any, false), ends(primaries, Role::any, false)});
    };
    for (std::size_t at = 0; at < members.size(); ++at) {
        const auto& set = colocation.sets[at];
        const std::span<const ResourceId> own = members[at];
        for (std::size_t later = 1; set.sequential && later < own.size(); ++later)
            tie(set.score.value_or(colocation.score),
                own.subspan(set.earlier_follow_later ? later - 1 : later, 1), set.role,
                own.subspan(set.earlier_follow_later ? later : later - 1, 1), set.role);
        if (at > 0) {
            const auto& before = colocation.sets[at - 1];
            tie(colocation.score, facing(before, members[at - 1], false), before.role, facing(set, own, true),
                set.role);
        }
    }
}

/// An order between clones is applied node by node if the later one is interleaved, and so places it too.
std::vector<ColocationLink> Placement::find_pairings() const {
    std::vector<ColocationLink> pairings;
    if (std::ranges::none_of(structure_.leaves(),
                             [this](auto id) { return structure_.clone_of(id).has_value(); }))
        return pairings;
    for (auto& binding : find_bindings(structure_, assumption_)) {
        std::erase_if(binding.then, [this](auto id) { return !is_interleaved(id); });
        std::erase_if(binding.first, [this](auto id) { return !structure_.clone_of(id); });
        // A copy of a group that is not collocated has no one node to be paired on.
        const auto is_scattered = [this](ResourceId id) {
            const auto group = structure_.group_of(id);
            return group && structure_.leaves(id).size() > 1 &&
                   !holds(structure_.flag(*group, "collocated", true), assumption_);
        };
        if (!binding.then.empty() && !binding.first.empty())
            pairings.push_back(
                {ends(binding.then, Role::any, false),
                 ends(binding.first, binding.first_promoted ? Role::promoted : Role::any, true),
                 !binding.then_promoted && std::ranges::none_of(binding.then, is_scattered)});
    }
    return pairings;
}

void Placement::find_withdrawals(std::span<const ColocationLink> pairings) {
    const auto& graph = kept_->graph();
    withdrawn_by_.resize(graph.members().size());
    for (const auto& pairing : pairings)
        for (const auto waiting : pairing.dependents) {
            std::size_t checked = 0;
            const auto loose = std::ranges::find_if(pairing.primaries, [&](InRole awaited) {
                return ++checked > most_awaited || !graph.reaches(vertex_of(waiting), vertex_of(awaited));
            });
            if (loose != pairing.primaries.end())
                withdrawn_by_[graph.component(entry(waiting))] = structure_.clone_of(loose->id);
        }
    for (Graph::Component component = 0; component < withdrawn_by_.size(); ++component)
        for (const auto next : graph.component_edges()[component])
            if (!withdrawn_by_[component])
                withdrawn_by_[component] = withdrawn_by_[next];
}

std::optional<ResourceId> Placement::withdrawn_by(InRole leaf) const {
    // If its only copy is withdrawn, the order stops the rest.
    if (paired_ == 0 || !kept_->is_spread(vertex_of(leaf)))
        return std::nullopt;
    return withdrawn_by_[kept_->graph().component(entry(leaf))];
}

bool Placement::keeps_with(InRole upper, InRole lower) const {
    const auto& given = kept();
    const auto& ours = given.nodes(entry(upper));
    const auto& theirs = given.nodes(entry(lower));
    const bool never_both = assumption_ == Assumption::worst && (ours.empty() || theirs.empty());
    return never_both || (ours | theirs).size() <= 1 || given.share_an_anchor(entry(upper), entry(lower)) ||
           given.graph().reaches(entry(upper), withdrawn_by(lower) ? entry(lower) : vertex_of(lower)) ||
           (!withdrawn_by(lower) && loops_->keeps_either_way(given, upper, lower));
}

bool Placement::keeps_apart(ResourceId left, ResourceId right) const {
    const auto is_with_one = [this](ResourceId id, const std::vector<InRole>& side) {
        return std::ranges::any_of(
            side, [&](InRole leaf) { return follows({id}, leaf) || share_an_anchor({id}, leaf); });
    };
    return std::ranges::any_of(separations_, [&](const Separation& apart) {
        return (is_with_one(left, apart.dependents) && is_with_one(right, apart.primaries)) ||
               (is_with_one(right, apart.dependents) && is_with_one(left, apart.primaries));
    });
}

std::vector<InRole> Placement::anchors(InRole leaf) const {
    std::vector<InRole> found;
    for (const auto component : asked_->anchors(vertex_of(leaf)))
        for (const auto member : asked_->graph().members()[component])
            if (const auto anchor = leaf_at(structure_, member)) {
                found.push_back(*anchor);
                break;
            }
    std::ranges::sort(found, {}, &InRole::id);
    return found;
}

std::vector<InRole> Placement::primaries_of(InRole leaf, std::size_t most) const {
    const auto& edges = asked_->graph().edges();
    std::vector<InRole> found;
    const auto add = [&](Vertex at) {
        if (const auto primary = leaf_at(structure_, at); primary && found.size() < most)
            found.push_back(*primary);
    };
    for (const auto next : edges[vertex_of(leaf)]) {
        add(next);
        if (const auto behind_hub = edges[next]; next >= structure_.size() * 2)
            std::ranges::for_each(behind_hub.first(std::min(most, behind_hub.size())), add);
    }
    return found;
}

} // namespace ocfkit::lint
