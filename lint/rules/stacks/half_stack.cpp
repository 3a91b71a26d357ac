#include "model/evidence.hpp"
#include "rule.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace ocfkit::lint {
namespace {
namespace half_stack {

using config::Action;
using config::Role;

constexpr std::string_view page = R"(
A stack takes both an order and a colocation. No parameter shows that these two resources form one, but a
constraint suggests it, and its other half is missing or does not fit:

- A resource is ordered after a volume or a mount, and can run on another node.
- A resource is colocated with a volume or a mount that it could use, and does not wait for it.
- A resource waits for a promotion, and is colocated with another role of that clone.

A group counts as storage if it holds no server. This is a warning, and is left out where another finding
is about the stack of either resource. To have the pair checked and fixed like any other stack, declare it
with a comment such as `# ocf-lint: app needs fs-data`.

Wrong:

    order o Mandatory: drbd-clone:promote vg-data:start
    colocation c inf: vg-data drbd-clone:Unpromoted

Right:

    order o Mandatory: drbd-clone:promote vg-data:start
    colocation c inf: vg-data drbd-clone:Promoted
)";

/// Of a long group, only this many members at its end are looked at.
constexpr std::size_t most_members = 16;

class Search {
public:
    Search(const Model& model, Findings& findings)
        : model_(model), structure_(model.structure), evidence_(model.evidence()), findings_(findings),
          warned_(structure_.size()) {
        for (const auto& colocation : model.written().colocations)
            colocations_.emplace(std::pair(top(colocation.dependent), top(colocation.primary)), &colocation);
        for (const auto& order : model.written().orders)
            if (order.is_mandatory && order.then_action == Action::promote &&
                structure_.is_promotable(order.then))
                before_promotion_.emplace(top(order.then), top(order.first));
    }

    void check_role(const WrittenOrder& order) {
        if (order.first_action != Action::promote || order.then_action != Action::start ||
            !structure_.is_promotable(order.first) || !is_open(order.then, order.first) ||
            structure_.clone_of(order.then))
            return;
        // An address may well serve a secondary, and stray-address sees whether the primary has one.
        const auto* company = evidence_.company_of(order.then);
        if (company == nullptr || (company->only_addresses && !storage_in(order.first)))
            return;
        const auto [begin, end] = colocations_.equal_range({top(order.then), top(order.first)});
        const auto other = std::find_if(begin, end, [](const auto& entry) {
            return entry.second->score > 0 && entry.second->primary_role != Role::promoted;
        });
        if (other == end || model_.sure.placement.keeps_with({structure_.leaves(order.then).front()},
                                                             {structure_.leaves(order.first).back(), true}))
            return;
        const auto& upper = structure_[order.then].id;
        const auto& lower = structure_[order.first].id;
        const bool is_any = other->second->primary_role == Role::any;
        auto& finding = warn(order.then, order.first, other->second->constraint->span,
                             fmt::format("{} waits for the promotion of {}, but is colocated with {}", upper,
                                         lower, is_any ? "any of its copies" : "its unpromoted role"));
        finding.labels.push_back({order.constraint->span, "this waits for the promotion"});
        finding.failure = fmt::format("{} starts on a node where {} is not promoted", upper, lower);
        finding.advice = "colocate it with the Promoted role";
    }

    void check_colocation_of(const WrittenOrder& order) {
        if (!order.is_mandatory || !order.is_on_starts() || !is_open(order.then, order.first))
            return;
        const auto storage = storage_in(order.first);
        const auto uppers = last_leaves(order.then);
        const auto user =
            std::ranges::find_if(uppers, [&](auto id) { return evidence_.layer(id) != Layer::other; });
        if (!storage || user == uppers.end() || colocations_keep_apart(order.then, order.first) ||
            evidence_.needs(*user, "nfs-export") || !could_share_a_node(*user, *storage))
            return;
        const InRole lower{storage->id, storage->promoted && order.first_action == Action::promote};
        const InRole upper{*user, order.then_action == Action::promote && structure_.is_promotable(*user)};
        if (model_.sure.placement.keeps_with(upper, lower) ||
            model_.hoped().placement.keeps_with(upper, lower) ||
            model_.sure.ordering.awaits_a_link(*user, lower))
            return;
        const auto& name = structure_[order.then].id;
        const auto& below = structure_[order.first].id;
        auto& finding = warn(
            order.then, order.first, order.constraint->span,
            fmt::format("{} is ordered after the storage {}, but is not colocated with it", name, below));
        finding.failure = fmt::format("{} starts on a node where {} is not {}", name, below,
                                      lower.promoted ? "promoted" : "up");
        finding.advice = fmt::format("if {} uses it, colocate it with {}{} at INFINITY", name,
                                     lower.promoted ? "the Promoted role of " : "", below);
    }

    /// `follows` tells whether `upper` is the one that the colocation places by the other.
    void check_order_of(const WrittenColocation& colocation, ResourceId upper, ResourceId lower,
                        bool follows) {
        const auto storage = storage_in(lower);
        if (colocation.score < config::infinity || !storage || !is_open(upper, lower) ||
            (follows ? colocation.primary_role : colocation.dependent_role) == Role::unpromoted)
            return;
        std::optional<ResourceId> user;
        for (const auto id : last_leaves(upper)) {
            if (!could_rest_on(id, *storage, follows))
                continue;
            if (model_.sure.ordering.precedes(*storage, id) ||
                model_.hoped().ordering.precedes(*storage, id) || waits_to_be_promoted(id, lower))
                return;
            user = id;
        }
        if (!user)
            return;
        const auto& name = structure_[upper].id;
        const auto& below = structure_[lower].id;
        const auto* awaited = storage->promoted ? "the promotion of " : "";
        auto& finding =
            warn(upper, lower, colocation.constraint->span,
                 fmt::format("{} is colocated with the storage {}, but no mandatory order starts it after {}",
                             name, below, storage->promoted ? "its promotion" : "that"));
        finding.failure = fmt::format("{} can start before, or outlive, {}{}", name, awaited, below);
        finding.advice = fmt::format("if {} uses it, order it after {}{}", name, awaited, below);
    }

private:
    [[nodiscard]] ResourceId top(ResourceId id) const {
        return structure_.clone_of(id).value_or(structure_.group_of(id).value_or(id));
    }

    [[nodiscard]] std::span<const ResourceId> last_leaves(ResourceId id) const {
        const auto leaves = structure_.leaves(id);
        return leaves.last(std::min(leaves.size(), most_members));
    }

    [[nodiscard]] bool is_open(ResourceId upper, ResourceId lower) const {
        return !warned_[top(upper)] && top(upper) != top(lower) && !evidence_.is_reported(upper) &&
               !evidence_.is_reported(lower) && !structure_.leaves(upper).empty() &&
               !structure_.leaves(lower).empty();
    }

    /// The last volume or mount of a resource that holds no server, in the role that makes it usable.
    [[nodiscard]] std::optional<InRole> storage_in(ResourceId id) const {
        std::optional<InRole> found;
        if (evidence_.holds(id, Layer::server))
            return found;
        for (const auto leaf : last_leaves(id))
            if (is_storage(evidence_.layer(leaf)))
                found = {leaf, structure_.is_promotable(leaf)};
        return found;
    }

    [[nodiscard]] bool colocations_keep_apart(ResourceId left, ResourceId right) const {
        const auto repels = [this](ResourceId dependent, ResourceId primary) {
            const auto [begin, end] = colocations_.equal_range({top(dependent), top(primary)});
            return std::any_of(begin, end, [](const auto& entry) { return entry.second->score < 0; });
        };
        return repels(left, right) || repels(right, left);
    }

    [[nodiscard]] bool could_share_a_node(ResourceId user, InRole storage) const {
        const auto& placement = model_.sure.placement;
        return !(placement.nodes({user}) & placement.nodes(storage)).empty() &&
               (!placement.is_spread({user}) || placement.is_spread(storage) ||
                structure_.is_promotable(user));
    }

    [[nodiscard]] bool could_rest_on(ResourceId user, InRole storage, bool follows) const {
        const auto layer = evidence_.layer(user);
        const bool on_volume = evidence_.layer(storage.id) == Layer::volume;
        // What nothing describes may be the lower one, and so may a volume, except of one that it must
        // follow.
        const bool may_be_lower = layer == Layer::volume ? !storage.promoted : !evidence_.is_described(user);
        if (may_be_lower && (!follows || layer == Layer::volume) &&
            model_.written().starts_before(user, storage.id))
            return false;
        if (layer == Layer::server)
            return true;
        if (!on_volume || evidence_.rests_on_storage(user) || structure_.is_promotable(user))
            return false;
        return layer == Layer::mount ? evidence_.mounts_a_disk(user)
                                     : layer == Layer::volume && (follows || storage.promoted) &&
                                           structure_.agent_of(user) != structure_.agent_of(storage.id);
    }

    /// A promotable resource may need the storage only for its promotion.
    [[nodiscard]] bool waits_to_be_promoted(ResourceId user, ResourceId lower) const {
        return before_promotion_.contains({top(user), top(lower)});
    }

    Finding& warn(ResourceId upper, ResourceId lower, Span where, std::string message) {
        warned_[top(upper)] = true;
        return findings_.emplace_back(Finding{.severity = Severity::warning,
                                              .resources = {structure_[upper].id, structure_[lower].id},
                                              .message = std::move(message),
                                              .labels = {{where}}});
    }

    const Model& model_;
    const Structure& structure_;
    const Evidence& evidence_;
    Findings& findings_;
    std::vector<bool> warned_; ///< by outermost upper
    std::multimap<std::pair<ResourceId, ResourceId>, const WrittenColocation*> colocations_;
    std::set<std::pair<ResourceId, ResourceId>> before_promotion_;
};

void check(const Model& model, Findings& findings) {
    if (!model.semantics().has_cib())
        return;
    Search search(model, findings);
    const auto& written = model.written();
    for (const auto& order : written.orders)
        search.check_role(order);
    if (!model.evidence().is_whole())
        return;
    for (const auto& colocation : written.colocations) {
        search.check_order_of(colocation, colocation.dependent, colocation.primary, true);
        search.check_order_of(colocation, colocation.primary, colocation.dependent, false);
    }
    for (const auto& order : written.orders)
        search.check_colocation_of(order);
}

} // namespace half_stack
} // namespace

extern const Rule half_stack_rule{
    {"half-stack", "An order on storage lacks its colocation, or the reverse", half_stack::page},
    half_stack::check};

} // namespace ocfkit::lint
