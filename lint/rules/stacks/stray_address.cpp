#include "model/evidence.hpp"
#include "rule.hpp"

#include <algorithm>
#include <map>

namespace ocfkit::lint {
namespace {
namespace stray_address {

using config::Role;
using Company = Evidence::Company;

constexpr std::string_view page = R"(
Clients reach a service through its address, so the two must be on one node. This warning is for an address
that the configuration does not keep there:

- No address follows the primary of a promotable resource, and one follows another of its roles.
- No address follows the primary of a promotable database, and one follows nothing at all.
- An address is ordered with a server, and is colocated with nothing that it could serve.
- An address has a one-way order on the promotion and none on the demotion, or the reverse.

A second address on a secondary is fine, and so is any positive score. An address that a location rule
places by a node attribute is taken to follow the primary that way.

Wrong:

    colocation c 2000: vip db-clone:Unpromoted

Right:

    colocation c 2000: vip db-clone:Promoted
)";

struct Address {
    ResourceId leaf = 0;
    const WrittenColocation* colocation = nullptr; ///< with the clone
};

class Search {
public:
    Search(const Model& model, Findings& findings)
        : model_(model), structure_(model.structure), evidence_(model.evidence()), findings_(findings) {
        for (const auto& company : evidence_.companies())
            if (const auto address = address_in(company))
                sort_in(company, *address);
    }

    void check_primary(ResourceId leaf) {
        const auto clone = structure_.clone_of(leaf).value_or(leaf);
        if (served_.contains(clone) || evidence_.layer(leaf) != Layer::server ||
            model_.instances.variants(leaf).front().instance.allows_multi_primary)
            return;
        const auto& name = structure_[clone].id;
        if (const auto found = misplaced_.find(clone); found != misplaced_.end()) {
            const auto [address, colocation] = found->second;
            warn(address, clone, colocation->constraint->span,
                 fmt::format("no address follows the primary of {}: {} is colocated with {}", name,
                             structure_[address].id,
                             colocation->primary_role == Role::unpromoted ? "a secondary"
                                                                          : "any of its copies"),
                 true);
        } else if (next_free_ < free_.size() && evidence_.is_whole() &&
                   evidence_.provision(leaf, "primary-database") != nullptr) {
            const auto address = free_[next_free_++];
            warn(address, clone, structure_[address].span,
                 fmt::format("no address follows the primary of {}: {} is colocated with nothing", name,
                             structure_[address].id),
                 true);
        }
        served_.insert(clone);
    }

    void check_order(const WrittenOrder& order, ResourceId one, ResourceId server) {
        const auto* company = evidence_.company_of(one);
        if (!order.is_on_starts() || !evidence_.holds(one, Layer::address) ||
            !evidence_.holds(server, Layer::server) || evidence_.is_reported(server))
            return;
        const auto address = unwarned_.find(company);
        if (address == unwarned_.end() || (structure_.is_promotable(server) && !order.is_mandatory))
            return;
        const auto leaf = address->second;
        if (!model_.hoped().placement.keeps_with({structure_.leaves(server).front()}, {leaf}))
            warn(leaf, server, order.constraint->span,
                 fmt::format("the address {} is ordered with {}, but is not colocated with it",
                             structure_[leaf].id, structure_[server].id),
                 false);
    }

private:
    [[nodiscard]] std::optional<ResourceId> address_in(const Company& company) const {
        const auto& leaves = company.leaves;
        auto found = std::ranges::find_if(
            leaves, [&](auto id) { return evidence_.provision(id, "address") != nullptr; });
        if (found == leaves.end())
            found =
                std::ranges::find_if(leaves, [&](auto id) { return evidence_.layer(id) == Layer::address; });
        return found != leaves.end() ? std::optional(*found) : std::nullopt;
    }

    void sort_in(const Company& company, ResourceId address) {
        const bool is_placed = std::ranges::any_of(
            company.leaves, [&](auto id) { return evidence_.is_steered(id) || evidence_.is_reported(id); });
        bool serves = !company.only_addresses;
        for (const auto* colocation : company.with_clones) {
            const bool follows = structure_.clone_of(colocation->primary).has_value();
            const auto other = follows ? colocation->primary : colocation->dependent;
            const auto clone = structure_.clone_of(other).value_or(other);
            serves = serves || evidence_.holds(clone, Layer::server) ||
                     evidence_.holds(clone, Layer::mount) || evidence_.holds(clone, Layer::volume);
            if (is_placed ||
                (follows ? colocation->primary_role : colocation->dependent_role) == Role::promoted)
                served_.insert(clone);
            else if (follows && company.only_addresses)
                misplaced_.emplace(clone, Address{address, colocation});
        }
        if (!serves && !is_placed) {
            unwarned_.emplace(&company, address);
            if (model_.sure.placement.nodes({address}).size() > 1)
                free_.push_back(address);
        }
    }

    void warn(ResourceId address, ResourceId server, Span where, std::string message, bool on_primary) {
        const auto& name = structure_[address].id;
        const auto& other = structure_[server].id;
        unwarned_.erase(evidence_.company_of(address));
        findings_.push_back(
            {.severity = Severity::warning,
             .resources = {name, other},
             .message = std::move(message),
             .labels = {{where}},
             .failure = fmt::format("clients of {} reach a node where {} is not {}", name, other,
                                    on_primary ? "promoted" : "up"),
             .advice = on_primary ? fmt::format("colocate {} with the Promoted role of {}", name, other)
                                  : fmt::format("if {} serves on it, colocate the two", other)});
    }

    const Model& model_;
    const Structure& structure_;
    const Evidence& evidence_;
    Findings& findings_;
    std::unordered_set<ResourceId> served_;   ///< clones whose primary has an address
    std::map<ResourceId, Address> misplaced_; ///< by clone
    std::vector<ResourceId> free_;            ///< addresses that can move, and serve nothing
    std::size_t next_free_ = 0;
    std::map<const Company*, ResourceId> unwarned_; ///< those that serve nothing
};

/// Databases have two one-way orders, so that the address outlives the demotion and the secondaries catch up.
void check_one_way_orders(const Model& model, Findings& findings) {
    using config::Action;
    struct Halves {
        const WrittenOrder* up = nullptr;
        const WrittenOrder* down = nullptr;
    };
    const auto& structure = model.structure;
    const auto& evidence = model.evidence();
    std::map<std::pair<ResourceId, ResourceId>, Halves> pairs; // by address and clone
    for (const auto& order : model.written().orders) {
        const bool is_up = order.first_action == Action::promote && order.then_action == Action::start;
        const bool stops_first = order.first_action == Action::stop && order.then_action == Action::demote;
        const bool is_down =
            stops_first || (order.first_action == Action::demote && order.then_action == Action::stop);
        const auto [address, clone] =
            stops_first ? std::pair(order.first, order.then) : std::pair(order.then, order.first);
        if ((!is_up && !is_down) || !structure.is_promotable(clone) ||
            !evidence.holds(clone, Layer::server) || !evidence.holds(address, Layer::address) ||
            evidence.holds(address, Layer::server))
            continue;
        auto& halves = pairs[{address, clone}];
        halves.up = is_up || order.constraint->symmetrical ? &order : halves.up;
        halves.down = is_down || order.constraint->symmetrical ? &order : halves.down;
    }
    std::unordered_set<std::string> warned;
    for (const auto& finding : findings)
        warned.insert(finding.resources[1]);
    for (const auto& [pair, halves] : pairs) {
        const auto& address = structure[pair.first].id;
        const auto& clone = structure[pair.second].id;
        const bool lacks_up = halves.up == nullptr;
        if ((lacks_up || halves.down == nullptr) && !warned.contains(clone))
            findings.push_back(
                {.severity = Severity::warning,
                 .resources = {address, clone},
                 .message = fmt::format("{} is ordered with the {} of {}, and not with its {}", address,
                                        lacks_up ? "demotion" : "promotion", clone,
                                        lacks_up ? "promotion" : "demotion"),
                 .labels = {{(lacks_up ? halves.down : halves.up)->constraint->span,
                             "this holds one way only"}},
                 .failure =
                     lacks_up
                         ? "clients reach a copy that takes no writes yet"
                         : "the address can go while the secondaries still fetch the last writes through it",
                 .advice = fmt::format(fmt::runtime(lacks_up ? "add an order that promotes {}, then starts {}"
                                                             : "add an order that demotes {}, then stops {}"),
                                       clone, address)});
    }
}

void check(const Model& model, Findings& findings) {
    if (!model.semantics().has_cib())
        return;
    Search search(model, findings);
    for (const auto leaf : model.structure.leaves())
        if (model.structure.is_promotable(leaf))
            search.check_primary(leaf);
    if (!model.evidence().is_whole())
        return;
    for (const auto& order : model.written().orders) {
        search.check_order(order, order.first, order.then);
        search.check_order(order, order.then, order.first);
    }
    check_one_way_orders(model, findings);
}

} // namespace stray_address
} // namespace

extern const Rule stray_address_rule{
    {"stray-address", "An address does not follow its primary, or its server", stray_address::page},
    stray_address::check};

} // namespace ocfkit::lint
