#include "placement.hpp"

#include "ordering.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {

using config::Role;

/// Past this many, anchors are forgotten, which can only cause a false alarm.
constexpr std::size_t most_anchors = 256;

using Anchors = std::vector<Graph::Component>;

/// The members of a set that a neighbouring set is tied to.
std::span<const ResourceId> facing(const config::ResourceSet& set, std::span<const ResourceId> members,
                                   bool as_primary) {
    if (!set.sequential || members.empty())
        return members;
    return as_primary ? members.last(1) : members.first(1);
}

} // namespace

Placement::Placement(const Structure& structure, const Instances& instances, Outlook outlook)
    : structure_(structure), instances_(instances), outlook_(outlook),
      located_(locate(structure, instances, outlook)) {
    GraphPlan plan{structure.size() * 2};
    add_groups(plan);
    for (std::size_t at = 0; at < structure.colocations.size(); ++at)
        add_colocation(plan, structure.cluster.colocations[at], structure.colocations[at]);
    for (std::size_t at = 0; at < structure.orders.size(); ++at)
        add_interleaving(plan, structure.cluster.orders[at], structure.orders[at]);
    follows_ = Graph(plan);
    propagate();
}

std::optional<InRole> Placement::leaf_at(Vertex at) const {
    const InRole leaf{at / 2, at % 2 == 1};
    const bool exists = leaf.id < structure_.size() && structure_.is_leaf(leaf.id) &&
                        (!leaf.promoted || structure_.is_promotable(leaf.id));
    return exists ? std::optional(leaf) : std::nullopt;
}

void Placement::add_groups(GraphPlan& plan) const {
    for (ResourceId id = 0; id < structure_.size(); ++id) {
        const bool promotable = structure_.is_promotable(id);
        if (promotable && structure_.is_leaf(id))
            plan.edges.push_back({vertex({id, true}), vertex({id})});
        if (structure_[id].kind != Resource::Kind::group ||
            !holds(structure_.flag(id, "collocated", true), outlook_))
            continue;
        const auto& members = structure_[id].children;
        for (std::size_t at = 1; at < members.size(); ++at) {
            plan.edges.push_back({vertex({members[at]}), vertex({members[at - 1]})});
            if (promotable)
                plan.edges.push_back({vertex({members[at], true}), vertex({members[at - 1], true})});
        }
    }
}

/// A group follows through its first member, and is followed through its last.
std::vector<InRole> Placement::ends(std::span<const ResourceId> members, Role role, bool as_primary) const {
    std::vector<InRole> found;
    for (const auto member : members) {
        const auto leaves = structure_.leaves(member);
        const auto group = structure_.is_leaf(member) ? std::nullopt : structure_.group_of(member);
        const bool promotable = structure_.is_promotable(member);
        // Pacemaker ignores a mandatory colocation of a group that is not colocated itself.
        if (leaves.empty() || role == Role::stopped ||
            (role == Role::unpromoted && promotable && !as_primary) ||
            (group && !holds(structure_.flag(*group, "collocated", true), outlook_)))
            continue;
        found.push_back({as_primary ? leaves.back() : leaves.front(), role == Role::promoted && promotable});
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

void Placement::add_colocation(GraphPlan& plan, const config::Colocation& colocation,
                               const Members& members) {
    if (!holds(config::evaluate(colocation.lifetime, {}), outlook_))
        return;
    const bool same_node = holds(singles_out_nodes(instances_, colocation.node_attribute), outlook_);
    const auto tie = [&](int score, std::span<const ResourceId> dependents, Role dependent_role,
                         std::span<const ResourceId> primaries, Role primary_role) {
        Separation sides{ends(dependents, dependent_role, false), ends(primaries, primary_role, true),
                         &colocation};
        if (score <= -config::infinity && primary_role != Role::unpromoted) {
            separations_.push_back(std::move(sides));
        } else if (score >= config::infinity && same_node) {
            std::vector<Vertex> from(sides.dependents.size());
            std::vector<Vertex> to(sides.primaries.size());
            std::ranges::transform(sides.dependents, from.begin(), vertex);
            std::ranges::transform(sides.primaries, to.begin(), vertex);
            plan.join(from, to);
        }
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
void Placement::add_interleaving(GraphPlan& plan, const config::Order& order, const Members& members) const {
    if (!order.symmetrical || !holds(config::evaluate(order.lifetime, {}), outlook_))
        return;
    for (const auto& step : mandatory_steps(structure_, order, members)) {
        if (!step.waits_for_all || step.first_action > config::Action::promote ||
            step.then_action != config::Action::start)
            continue;
        std::vector<Vertex> from;
        std::vector<Vertex> to;
        for (const auto id : step.then)
            if (structure_.clone_of(id) && holds(structure_.flag(id, "interleave", false), outlook_))
                std::ranges::transform(ends({&id, 1}, Role::any, false), std::back_inserter(from), vertex);
        for (const auto id : step.first)
            if (structure_.clone_of(id))
                std::ranges::transform(ends({&id, 1}, Role::any, true), std::back_inserter(to), vertex);
        plan.join(from, to);
    }
}

/// An anchor runs on one node and follows no other such thing. Whatever follows it is on that node.
void Placement::propagate() {
    const auto count = follows_.members().size();
    nodes_.assign(count, NodeSet::all_of(instances_.nodes().size()));
    doubts_.resize(count);
    anchors_.resize(count);
    for (Graph::Component component = 0; component < count; ++component) {
        auto& nodes = nodes_[component];
        auto& anchors = anchors_[component];
        Anchors merged;
        for (const auto next : follows_.component_edges()[component]) {
            nodes = nodes & nodes_[next];
            doubts_[component] = doubts_[next] ? doubts_[next] : doubts_[component];
            if (!anchors)
                anchors = anchors_[next];
            else if (anchors_[next] && anchors_[next] != anchors && merged.size() < most_anchors)
                merged.insert(merged.end(), anchors_[next]->begin(), anchors_[next]->end());
        }
        if (!merged.empty()) {
            merged.insert(merged.end(), anchors->begin(), anchors->end());
            std::ranges::sort(merged);
            merged.erase(std::ranges::unique(merged).begin(), merged.end());
            merged.resize(std::min(merged.size(), most_anchors));
            anchors = std::make_shared<const Anchors>(std::move(merged));
        }
        for (const auto member : follows_.members()[component])
            if (const auto leaf = leaf_at(member)) {
                const auto& located = located_[leaf->id];
                nodes = nodes & (leaf->promoted ? located.promoted : located.runs);
                doubts_[component] = located.doubt ? located.doubt : doubts_[component];
                if (!anchors && instances_.copies(leaf->id, leaf->promoted) <= 1)
                    anchors = std::make_shared<const Anchors>(1, component);
            }
    }
}

bool Placement::follows(InRole dependent, InRole primary) const {
    return follows_.reaches(vertex(dependent), vertex(primary));
}

bool Placement::share_an_anchor(InRole left, InRole right) const {
    const auto& ours = anchors_[follows_.component(vertex(left))];
    const auto& theirs = anchors_[follows_.component(vertex(right))];
    return ours && theirs && std::ranges::any_of(*ours, [&](auto anchor) {
               return std::ranges::binary_search(*theirs, anchor);
           });
}

bool Placement::keeps_with(InRole upper, InRole lower) const {
    const auto& ours = nodes(upper);
    const auto& theirs = nodes(lower);
    const bool never_both = outlook_ == Outlook::worst && (ours.empty() || theirs.empty());
    return never_both || (ours | theirs).size() <= 1 || share_an_anchor(upper, lower) ||
           follows(upper, lower);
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

bool Placement::is_spread(InRole leaf) const {
    return !anchors_[follows_.component(vertex(leaf))] && nodes(leaf).size() > 1;
}

std::vector<InRole> Placement::primaries_of(InRole leaf, std::size_t most) const {
    std::vector<InRole> found;
    const auto add = [&](Vertex at) {
        if (const auto primary = leaf_at(at); primary && found.size() < most)
            found.push_back(*primary);
    };
    for (const auto next : follows_.edges()[vertex(leaf)]) {
        add(next);
        if (const auto behind_hub = follows_.edges()[next]; next >= structure_.size() * 2)
            std::ranges::for_each(behind_hub.first(std::min(most, behind_hub.size())), add);
    }
    return found;
}

} // namespace ocfkit::lint
