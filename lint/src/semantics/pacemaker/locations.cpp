#include "locations.hpp"

namespace ocfkit::lint {
namespace {

using config::Location;

/// The nodes that one preference speaks of.
struct Choice {
    NodeSet named;
    NodeSet banned;
    NodeSet hidden; ///< named, for the purpose of turning probes off
    Span doubt;
};

Choice choose(const Instances& instances, const Location& location, const config::Preference& preference,
              Assumption assumption, bool applies_late) {
    const auto count = instances.nodes().size();
    Choice choice{NodeSet::none_of(count), NodeSet::none_of(count), NodeSet::none_of(count)};
    // An attribute such as a ping score is no way to pin a resource: on a good day it allows every node.
    bool changes = applies_late || instances.is_managed_attribute(preference.score_attribute);
    if (preference.rule)
        config::visit_expressions(*preference.rule, [&](const config::Rule& expression) {
            changes = changes || instances.is_managed_attribute(expression.subject);
        });
    const auto consider = [&](std::size_t node) {
        const auto context = instances.context_on(node);
        const auto applies =
            std::min({config::evaluate(preference.rule, context), config::evaluate(location.lifetime, {}),
                      applies_late ? Truth::unknown : Truth::yes});
        auto bans = preference.score <= -config::infinity ? applies : Truth::no;
        if (!preference.score_attribute.empty()) {
            // Pacemaker bans a node that lacks the attribute.
            const auto* attribute =
                config::find_setting(context.node->attributes, preference.score_attribute);
            const auto low = attribute == nullptr                                         ? Truth::unknown
                             : config::parse_score(attribute->value) == -config::infinity ? Truth::yes
                                                                                          : Truth::no;
            bans = std::min(applies, low);
        }
        const auto trust = changes ? Assumption::worst : assumption;
        if (applies == Truth::yes || (applies == Truth::unknown && trust == Assumption::worst))
            choice.named.insert(node);
        if (holds(bans, trust))
            choice.banned.insert(node);
        if (holds(applies, trust))
            choice.hidden.insert(node);
        if (!changes && (applies == Truth::unknown || bans == Truth::unknown))
            choice.doubt = preference.rule ? preference.rule->span : location.span;
    };
    if (preference.rule)
        for (std::size_t node = 0; node < count; ++node)
            consider(node);
    else if (const auto node = instances.node_named(preference.node))
        consider(*node);
    return choice;
}

/// All that location constraints have said of one leaf.
struct Tally {
    NodeSet named;
    NodeSet banned;
    NodeSet not_promoted;
    NodeSet hidden;
    std::optional<NodeSet> exclusive;
    Span doubt;

    void add(const Choice& choice, bool for_promotion, Location::Discovery discovery) {
        if (choice.doubt)
            doubt = choice.doubt;
        if (for_promotion) {
            not_promoted = not_promoted | choice.banned;
            return;
        }
        named = named | choice.named;
        banned = banned | choice.banned;
        if (discovery == Location::Discovery::never)
            hidden = hidden | choice.hidden;
        else if (discovery == Location::Discovery::exclusive)
            exclusive = exclusive ? *exclusive | choice.named : choice.named;
    }
};

} // namespace

std::vector<AllowedNodes> locate(const Structure& structure, const Instances& instances,
                                 Assumption assumption) {
    const auto none = NodeSet::none_of(instances.nodes().size());
    const auto all =
        assumption == Assumption::best ? instances.fewest_nodes() : NodeSet::all_of(instances.nodes().size());
    std::vector<Tally> tallies(structure.size(), {none, none, none, none});
    for (std::size_t at = 0; at < structure.locations.size(); ++at) {
        const auto& location = structure.cluster.locations[at];
        const auto& sets = structure.locations[at];
        const bool applies_late = structure.names_inside_clone(location);
        for (const auto& preference : location.preferences) {
            const auto choice = choose(instances, location, preference, assumption, applies_late);
            for (std::size_t set = 0; set < sets.size(); ++set) {
                const bool for_promotion =
                    preference.role == config::Role::promoted ||
                    (set < location.sets.size() && location.sets[set].role == config::Role::promoted);
                for (const auto member : sets[set]) {
                    structure.budget.spend(structure.leaves(member).size() / 8, location.span);
                    for (const auto leaf : structure.leaves(member))
                        tallies[leaf].add(choice, for_promotion, location.discovery);
                }
            }
        }
    }

    const auto symmetric = structure.property("symmetric-cluster", true);
    const bool opt_in =
        symmetric == Truth::no || (symmetric == Truth::unknown && assumption == Assumption::best);
    std::vector<AllowedNodes> found(structure.size(), {all, all, all});
    for (const auto leaf : structure.leaves()) {
        const auto& tally = tallies[leaf];
        const auto open = tally.exclusive.value_or(all);
        const auto runs = ((opt_in ? tally.named : all) & open) - tally.banned;
        found[leaf] = {runs, runs - tally.not_promoted, open - tally.hidden, tally.doubt};
    }
    return found;
}

} // namespace ocfkit::lint
