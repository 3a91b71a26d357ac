#pragma once

// Which affinity rules can hold together, and what follows from those. These are pure functions. They judge
// as Proxmox's HA manager does, except that overlapping `together` rules are merged in full.

#include <ocfkit/base/source.hpp>

#include <map>
#include <optional>
#include <set>
#include <span>

namespace ocfkit {

struct RankedNode {
    std::string name;
    int priority = 0; ///< the larger wins
};

/// A placement rule for whole services. One that conflicts with others is dropped, and not weighed.
struct AffinityRule {
    enum class Kind : std::uint8_t { nodes, together, apart };

    Kind kind = Kind::nodes;
    std::string id;
    std::vector<std::string> services; ///< each once
    std::vector<RankedNode> nodes;     ///< each once
    bool strict = false;               ///< the services run on no other node
    Span span;
};

/// Rules that are all dropped. Each is an index into the rules that were given.
struct AffinityConflict {
    enum class Cause : std::uint8_t {
        several_node_rules,   ///< `rules` all give nodes to one service
        too_few_services,     ///< a `together` or `apart` rule has fewer than two
        too_many_services,    ///< an `apart` rule has more than there are nodes
        together_and_apart,   ///< `rules` part services that `against` keep together
        unequal_priorities,   ///< `rules` relate services that `against` place, one by rank
        group_placed_twice,   ///< `rules` keep together services that several `against` place
        too_few_nodes_listed, ///< `rules` part more services than `against` list nodes for
    };

    Cause cause = Cause::several_node_rules;
    std::vector<std::size_t> rules;
    std::vector<std::size_t> against;
    std::string service; ///< for `several_node_rules`
};

/// In the order of their causes. Every check sees all the rules, so one that is dropped can take another with
/// it.
std::vector<AffinityConflict> find_conflicts(std::span<const AffinityRule> rules, std::size_t node_count);

/// What the rules that are not dropped demand.
struct Affinities {
    struct Service {
        std::optional<std::size_t> node_rule; ///< its own, or its colocation group's
        std::optional<std::size_t> group;
        std::set<std::string> apart;
    };

    std::vector<std::vector<std::string>> groups;         ///< services that run together, each list sorted
    std::map<std::string, Service, std::less<>> services; ///< those that any such rule names
};

/// Leaves `apart` empty, which for one rule takes time and memory by the square of its services.
Affinities resolve_groups(std::span<const AffinityRule> rules, std::size_t node_count);

/// What an `apart` rule parts from one member of a colocation group is parted from all. That is inferred
/// once, from the written rules alone.
Affinities resolve_affinities(std::span<const AffinityRule> rules, std::size_t node_count);

/// Nothing if a node rule forbids the node. One that is not strict gives -1 to those that it does not list.
std::optional<int> priority_on(const AffinityRule& rule, std::string_view node);

} // namespace ocfkit
