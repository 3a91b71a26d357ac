#include <ocfkit/deployment/affinity.hpp>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace ocfkit {
namespace {

using Cause = AffinityConflict::Cause;
using Indices = std::vector<std::size_t>;
using Kind = AffinityRule::Kind;
using Rules = std::span<const AffinityRule>;
using RulesByService = std::unordered_map<std::string_view, Indices>;

void sort_and_thin(Indices& indices) {
    std::ranges::sort(indices);
    indices.erase(std::ranges::unique(indices).begin(), indices.end());
}

Indices of_kind(Rules rules, Kind kind, const std::vector<bool>& dropped = {}) {
    Indices found;
    for (std::size_t at = 0; at < rules.size(); ++at)
        if (rules[at].kind == kind && (dropped.empty() || !dropped[at]))
            found.push_back(at);
    return found;
}

RulesByService by_service(Rules rules, const Indices& chosen) {
    RulesByService found;
    for (const auto at : chosen)
        for (const auto& service : rules[at].services)
            found[service].push_back(at);
    return found;
}

/// The unions of `together` rules that overlap.
struct ColocationGroups {
    struct ColocationGroup {
        Indices rules;
        std::vector<std::string> services;
    };

    ColocationGroups(Rules rules, const Indices& together) {
        const auto naming = by_service(rules, together);
        std::vector<bool> taken(rules.size());
        for (const auto first : together) {
            if (taken[first])
                continue;
            taken[first] = true;
            auto& group = all.emplace_back(ColocationGroup{{first}});
            for (std::size_t next = 0; next < group.rules.size(); ++next)
                for (const auto& service : rules[group.rules[next]].services) {
                    if (!holding.emplace(service, all.size() - 1).second)
                        continue;
                    group.services.push_back(service);
                    for (const auto other : naming.at(service))
                        if (!taken[other]) {
                            taken[other] = true;
                            group.rules.push_back(other);
                        }
                }
            std::ranges::sort(group.rules);
            std::ranges::sort(group.services);
        }
    }

    std::vector<ColocationGroup> all;
    std::unordered_map<std::string_view, std::size_t> holding;
};

class Checks {
public:
    explicit Checks(Rules rules)
        : rules_(rules), placing_(by_service(rules, of_kind(rules, Kind::nodes))),
          groups_(rules, of_kind(rules, Kind::together)), ranks_nodes_(rules.size()) {
        for (std::size_t at = 0; at < rules.size(); ++at)
            ranks_nodes_[at] = std::ranges::adjacent_find(rules[at].nodes, std::not_equal_to(),
                                                          &RankedNode::priority) != rules[at].nodes.end();
    }

    std::vector<AffinityConflict> run(std::size_t node_count) && {
        for (std::size_t at = 0; at < rules_.size(); ++at)
            if (rules_[at].kind == Kind::nodes)
                check_node_rule(at);
            else
                check_relation(at, node_count);
        check_bundles();
        std::ranges::stable_sort(conflicts_, {}, &AffinityConflict::cause);
        return std::move(conflicts_);
    }

private:
    [[nodiscard]] Indices node_rules_of(const std::vector<std::string>& services) const {
        Indices found;
        for (const auto& service : services)
            if (const auto entry = placing_.find(service); entry != placing_.end())
                found.insert(found.end(), entry->second.begin(), entry->second.end());
        sort_and_thin(found);
        return found;
    }

    [[nodiscard]] bool list_enough_nodes(const Indices& node_rules, const AffinityRule& apart) const {
        const auto needed = std::ranges::count_if(
            apart.services, [&](const std::string& service) { return placing_.contains(service); });
        std::unordered_set<std::string_view> listed;
        for (const auto at : node_rules)
            for (const auto& node : rules_[at].nodes)
                if (listed.insert(node.name); std::ssize(listed) >= needed)
                    return true;
        return needed == 0;
    }

    void check_node_rule(std::size_t at) {
        for (const auto& service : rules_[at].services)
            if (const auto& all = placing_.at(service); all.size() > 1 && all.front() == at)
                conflicts_.push_back({Cause::several_node_rules, all, {}, service});
    }

    void check_relation(std::size_t at, std::size_t node_count) {
        const auto& rule = rules_[at];
        const auto node_rules = node_rules_of(rule.services);
        if (rule.services.size() < 2)
            conflicts_.push_back({Cause::too_few_services, {at}});
        if (std::ranges::any_of(node_rules, [&](std::size_t other) -> bool { return ranks_nodes_[other]; }))
            conflicts_.push_back({Cause::unequal_priorities, {at}, node_rules});
        if (rule.kind != Kind::apart)
            return;
        if (rule.services.size() > node_count)
            conflicts_.push_back({Cause::too_many_services, {at}});
        if (!list_enough_nodes(node_rules, rule))
            conflicts_.push_back({Cause::too_few_nodes_listed, {at}, node_rules});
    }

    void check_bundles() {
        std::vector<Indices> parting(groups_.all.size());
        for (const auto at : of_kind(rules_, Kind::apart)) {
            std::unordered_map<std::size_t, std::size_t> shared;
            for (const auto& service : rules_[at].services)
                if (const auto entry = groups_.holding.find(service);
                    entry != groups_.holding.end() && ++shared[entry->second] == 2)
                    parting[entry->second].push_back(at);
        }
        for (std::size_t at = 0; at < parting.size(); ++at) {
            const auto& group = groups_.all[at];
            if (!parting[at].empty())
                conflicts_.push_back({Cause::together_and_apart, parting[at], group.rules});
            if (auto node_rules = node_rules_of(group.services); node_rules.size() > 1)
                conflicts_.push_back({Cause::group_placed_twice, group.rules, std::move(node_rules)});
        }
    }

    Rules rules_;
    RulesByService placing_;
    ColocationGroups groups_;
    std::vector<bool> ranks_nodes_;
    std::vector<AffinityConflict> conflicts_;
};

std::vector<bool> dropped_rules(Rules rules, std::size_t node_count) {
    std::vector<bool> dropped(rules.size());
    for (const auto& conflict : find_conflicts(rules, node_count))
        for (const auto* side : {&conflict.rules, &conflict.against})
            for (const auto at : *side)
                dropped[at] = true;
    return dropped;
}

Affinities groups_of(Rules rules, const std::vector<bool>& dropped) {
    Affinities result;
    auto& services = result.services;
    for (const auto at : of_kind(rules, Kind::nodes, dropped))
        for (const auto& service : rules[at].services)
            services[service].node_rule = at;
    for (auto& group : ColocationGroups(rules, of_kind(rules, Kind::together, dropped)).all) {
        std::optional<std::size_t> node_rule;
        for (const auto& member : group.services)
            node_rule = node_rule ? node_rule : services[member].node_rule;
        for (const auto& member : group.services)
            services[member] = {node_rule, result.groups.size()};
        result.groups.push_back(std::move(group.services));
    }
    return result;
}

} // namespace

std::vector<AffinityConflict> find_conflicts(Rules rules, std::size_t node_count) {
    return Checks(rules).run(node_count);
}

Affinities resolve_groups(Rules rules, std::size_t node_count) {
    return groups_of(rules, dropped_rules(rules, node_count));
}

Affinities resolve_affinities(Rules rules, std::size_t node_count) {
    const auto dropped = dropped_rules(rules, node_count);
    auto result = groups_of(rules, dropped);
    auto& services = result.services;
    for (const auto at : of_kind(rules, Kind::apart, dropped))
        for (const auto& one : rules[at].services) {
            const auto group = services[one].group;
            for (const auto& member :
                 group ? std::span<const std::string>(result.groups[*group]) : std::span(&one, 1))
                for (const auto& other : rules[at].services)
                    if (other != one) {
                        services[member].apart.insert(other);
                        services[other].apart.insert(member);
                    }
        }
    return result;
}

std::optional<int> priority_on(const AffinityRule& rule, std::string_view node) {
    if (const auto listed = std::ranges::find(rule.nodes, node, &RankedNode::name);
        listed != rule.nodes.end())
        return listed->priority;
    return rule.strict ? std::nullopt : std::optional(-1);
}

} // namespace ocfkit
