#include "affinity_conflicts.hpp"

#include <ocfkit/deployment/affinity.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

using Cause = AffinityConflict::Cause;

/// The smallest cluster that keeps its quorum when a node fails.
constexpr std::size_t fewest_guessed_nodes = 3;
constexpr std::size_t most_named = 6;

std::size_t guess_node_count(const config::Cluster& cluster) {
    std::set<std::string_view> named;
    for (const auto& rule : cluster.affinity_rules)
        for (const auto& node : rule.nodes)
            named.insert(node.name);
    return std::max(named.size(), fewest_guessed_nodes);
}

struct Wording {
    std::string cause;
    std::string_view advice;
};

Wording word(const AffinityConflict& conflict, const AffinityRule& rule, const std::string& others,
             std::size_t node_count) {
    const bool gives_nodes = rule.kind == AffinityRule::Kind::nodes;
    switch (conflict.cause) {
    case Cause::several_node_rules:
        return {fmt::format("{} also gets its nodes from {}", conflict.service, others),
                "give each service its nodes in one rule"};
    case Cause::too_few_services:
        return {"it names fewer than two services", "add a service, or delete the rule"};
    case Cause::too_many_services:
        return {fmt::format("it keeps {} services apart on {} nodes", rule.services.size(), node_count),
                "split it into rules of no more services than there are nodes"};
    case Cause::together_and_apart:
        return {rule.kind == AffinityRule::Kind::apart
                    ? "it parts services that are kept together by " + others
                    : "it helps to keep together services that are parted by " + others,
                "take those services out of one side"};
    case Cause::unequal_priorities:
        return {
            gives_nodes
                ? fmt::format("it shares services with {}, which meets a node rule with unequal priorities",
                              others)
                : fmt::format("its services get their nodes from {}, with unequal priorities", others),
            "give all nodes of a rule one priority, if its services are kept together or apart"};
    case Cause::group_placed_twice:
        return {gives_nodes ? "another node rule also places services that are kept together by " + others
                            : "services that stay together get their nodes from several rules: " + others,
                "give services that stay together their nodes in one rule"};
    case Cause::too_few_nodes_listed: break;
    }
    return {gives_nodes ? "too few nodes are listed for the services that are parted by " + others
                        : "too few nodes are listed for its services by " + others,
            "list at least as many nodes as there are services to keep apart"};
}

/// A rule's part in a conflict.
struct Blame {
    const AffinityConflict* conflict;
    const std::vector<std::size_t>* others; ///< may hold the rule itself
};

std::string name_others(const config::Cluster& cluster, const ConflictOutcome& outcome, std::size_t self,
                        const Blame& blame, Finding& finding) {
    const auto& rules = cluster.affinity_rules;
    std::vector<std::string> names;
    for (auto other = blame.others->begin(); other != blame.others->end() && names.size() < most_named;
         ++other) {
        if (*other == self)
            continue;
        const auto span = rules[*other].span;
        names.push_back(rules[*other].id);
        if (std::ranges::none_of(finding.labels, [&](const Label& label) {
                return label.span.text().data() == span.text().data();
            }))
            finding.labels.push_back({span, outcome.opponent});
    }
    if (const auto rest = blame.others->size() - names.size() - (blame.conflict->against.empty() ? 1 : 0);
        rest > 0)
        names.push_back(fmt::format("{} more", rest));
    return enumerate(names, most_named + 1);
}

Finding describe(const config::Cluster& cluster, const ConflictOutcome& outcome, std::size_t at,
                 const std::vector<Blame>& blames, std::size_t node_count) {
    const auto& rule = cluster.affinity_rules[at];
    Finding finding{.severity = Severity::warning,
                    .resources = {rule.id},
                    .labels = {{rule.span}},
                    .failure = outcome.failure};
    finding.resources.insert(finding.resources.end(), rule.services.begin(), rule.services.end());
    std::vector<std::string> causes;
    std::vector<std::string> advice;
    for (const auto& blame : blames) {
        auto wording =
            word(*blame.conflict, rule, name_others(cluster, outcome, at, blame, finding), node_count);
        if (blame.conflict->cause == Cause::too_many_services && cluster.nodes.empty()) {
            wording.cause += ", a number that is a guess";
            finding.why = "the files do not list the nodes, so the guess is those that rules name, and "
                          "at least three. A facts file can settle it";
        } else {
            finding.severity = Severity::error;
        }
        causes.push_back(std::move(wording.cause));
        advice.emplace_back(wording.advice);
    }
    finding.message = fmt::format("rule {} {}: {}", rule.id, outcome.fate, join(causes, "; "));
    finding.advice = join(advice, "; ");
    return finding;
}

} // namespace

void report_conflicting_rules(const config::Cluster& cluster, const ConflictOutcome& outcome,
                              Findings& findings) {
    const auto node_count = cluster.nodes.empty() ? guess_node_count(cluster) : cluster.nodes.size();
    const auto conflicts = find_conflicts(cluster.affinity_rules, node_count);
    std::vector<std::vector<Blame>> blames(cluster.affinity_rules.size());
    // A finding tells the first conflict of each cause. The others show in the findings of the other rules.
    for (const auto& conflict : conflicts) {
        const auto blame = [&](const std::vector<std::size_t>& side, const std::vector<std::size_t>& others) {
            for (const auto at : side)
                if (auto& own = blames[at]; own.empty() || own.back().conflict->cause != conflict.cause)
                    own.push_back({&conflict, &others});
        };
        blame(conflict.rules, conflict.against.empty() ? conflict.rules : conflict.against);
        blame(conflict.against, conflict.rules);
    }
    for (std::size_t at = 0; at < blames.size(); ++at)
        if (!blames[at].empty())
            findings.push_back(describe(cluster, outcome, at, blames[at], node_count));
}

} // namespace ocfkit::lint
