#include "steps.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {

using config::Action;
using config::OrderKind;

/// Whether some copies of a plain order's first resource are enough.
bool has_quota(const Structure& structure, const config::ResourceSet& set, ResourceId id) {
    if (structure[id].kind != Resource::Kind::clone)
        return false;
    return structure.number(id, "clone-min").value_or(set.require_all ? 0 : 1) > 0;
}

/// Pacemaker keeps only the first order between two actions, so a weak one hides those written after it.
class WeakOrders {
public:
    void add(std::span<const ResourceId> first, bool first_promoted, std::span<const ResourceId> then,
             bool then_promoted) {
        for (const auto id : first)
            as_first_[key(id, first_promoted)].push_back(count_);
        for (const auto id : then)
            as_then_[key(id, then_promoted)].push_back(count_);
        ++count_;
    }

    /// Adds the part of `binding` that no weak order hides.
    void add_unhidden(Binding binding, std::vector<Binding>& into) const {
        const auto over_then = orders_of(as_then_, binding.then, binding.then_promoted);
        auto hidden = binding;
        hidden.first = take_named(as_first_, over_then, binding.first, binding.first_promoted);
        take_named(as_then_, orders_of(as_first_, hidden.first, hidden.first_promoted), hidden.then,
                   hidden.then_promoted);
        for (auto* part : {&binding, &hidden})
            if (!part->first.empty() && !part->then.empty())
                into.push_back(std::move(*part));
    }

private:
    using Numbers = std::vector<std::uint32_t>; ///< of weak orders, ascending
    using Index = std::unordered_map<std::uint32_t, Numbers>;

    static std::uint32_t key(ResourceId id, bool promoted) { return (id * 2) + (promoted ? 1 : 0); }

    static Numbers orders_of(const Index& index, std::span<const ResourceId> ids, bool promoted) {
        Numbers numbers;
        for (const auto id : ids)
            if (const auto found = index.find(key(id, promoted)); found != index.end())
                numbers.insert(numbers.end(), found->second.begin(), found->second.end());
        if (ids.size() > 1)
            std::ranges::sort(numbers);
        return numbers;
    }

    /// Takes out of `ids` those that one of `orders` names.
    static std::vector<ResourceId> take_named(const Index& index, const Numbers& orders,
                                              std::vector<ResourceId>& ids, bool promoted) {
        std::vector<ResourceId> taken;
        std::erase_if(ids, [&](ResourceId id) {
            const auto found = index.find(key(id, promoted));
            if (found == index.end())
                return false;
            const bool swapped = found->second.size() < orders.size();
            const auto& longer = swapped ? orders : found->second;
            const bool named = std::ranges::any_of(swapped ? found->second : orders, [&](auto number) {
                return std::ranges::binary_search(longer, number);
            });
            if (named)
                taken.push_back(id);
            return named;
        });
        return taken;
    }

    Index as_first_;
    Index as_then_;
    std::uint32_t count_ = 0;
};

} // namespace

Form form_of(const Structure& structure, const config::Constraint& constraint) {
    const auto is_side = [](const auto& set) { return set.members.size() == 1; };
    if (!constraint.plain || constraint.sets.size() != 2 || !std::ranges::all_of(constraint.sets, is_side))
        return Form::sets;
    const auto tags = std::ranges::count_if(constraint.sets, [&](const config::ResourceSet& side) {
        const auto& name = side.members.front().id;
        const auto id = structure.find(name);
        return id ? structure[*id].kind == Resource::Kind::resource_template
                  : structure.is_resource_or_tag(name);
    });
    return tags == 0 ? Form::plain : tags == 1 ? Form::one_tag : Form::two_tags;
}

std::vector<Step> all_steps(const Structure& structure, const config::Order& order, const Members& members) {
    const auto form = form_of(structure, order);
    // Only sequential="true", written out, limits a set to its first or last member.
    const auto has_ends = [](const config::ResourceSet& set) {
        return set.sequential && !set.sequential_implied;
    };
    std::vector<Step> steps;
    for (std::size_t at = 0; at < members.size(); ++at) {
        const auto& set = order.sets[at];
        const std::span<const ResourceId> own = members[at];
        const auto kind = set.kind.value_or(order.kind);
        if (kind == OrderKind::serialize && form == Form::sets)
            steps.push_back({own, set.action, own, set.action, true, kind});
        else if (set.sequential)
            for (std::size_t later = 1; later < own.size(); ++later)
                steps.push_back(
                    {own.subspan(later - 1, 1), set.action, own.subspan(later, 1), set.action, true, kind});
        if (at == 0 || own.empty() || members[at - 1].empty())
            continue;
        const auto& before = order.sets[at - 1];
        const std::span<const ResourceId> earlier = members[at - 1];
        const bool waits_for_all = form == Form::plain ? !has_quota(structure, before, earlier.front())
                                                       : form != Form::sets || before.require_all;
        steps.push_back({has_ends(before) && before.require_all ? earlier.last(1) : earlier, before.action,
                         has_ends(set) ? own.first(1) : own,
                         set.action_implied && form != Form::plain ? Action::start : set.action,
                         waits_for_all, order.kind});
    }
    return steps;
}

std::vector<Step> mandatory_steps(const Structure& structure, const config::Order& order,
                                  const Members& members) {
    auto steps = all_steps(structure, order, members);
    std::erase_if(steps, [](const Step& step) { return step.kind != OrderKind::mandatory; });
    return steps;
}

/// Only a mandatory, symmetrical order on start or promote makes a restart of the first restart the second.
std::vector<Binding> find_bindings(const Structure& structure, Assumption assumption) {
    std::vector<Binding> bindings;
    WeakOrders weak;
    for (std::size_t at = 0; at < structure.orders.size(); ++at) {
        const auto& order = structure.cluster.orders[at];
        const auto in_force = config::evaluate(order.lifetime, {});
        if (in_force == Truth::no)
            continue;
        const bool can_bind = holds(in_force, assumption) && !structure.names_inside_clone(order);
        for (const auto& step : all_steps(structure, order, structure.orders[at])) {
            const bool on_starts =
                step.first_action <= Action::promote && step.then_action <= Action::promote;
            const bool on_stops = step.first_action >= Action::demote && step.then_action >= Action::demote;
            const bool first_promoted = step.first_action == (on_starts ? Action::promote : Action::demote);
            const bool then_promoted = step.then_action == (on_starts ? Action::promote : Action::demote);
            if (on_stops && order.symmetrical)
                weak.add(step.then, then_promoted, step.first, first_promoted);
            if (!on_starts || !step.waits_for_all)
                continue;
            if (step.kind != OrderKind::mandatory || !order.symmetrical)
                weak.add(step.first, first_promoted, step.then, then_promoted);
            else if (can_bind)
                weak.add_unhidden({{step.first.begin(), step.first.end()},
                                   first_promoted,
                                   {step.then.begin(), step.then.end()},
                                   then_promoted},
                                  bindings);
        }
    }
    return bindings;
}

} // namespace ocfkit::lint
