#include "rule.hpp"

#include <algorithm>
#include <array>

namespace ocfkit::lint {
namespace {

constexpr std::array all_rules{
    &rules::stack_order,          &rules::stack_colocation,  &rules::duplicate_instance,
    &rules::order_cycle,          &rules::unsafe_clone,      &rules::clone_options,
    &rules::missing_parameter,    &rules::invalid_parameter, &rules::unknown_parameter,
    &rules::unknown_reference,    &rules::invalid_role,      &rules::affinity_conflict,
    &rules::host_local_data,      &rules::short_timeout,     &rules::unknown_agent,
    &rules::deprecated_parameter, &rules::hazardous_setting};

} // namespace

std::vector<Finding> check(const config::Cluster& cluster, const AgentSource& agents) {
    const Model model(cluster, agents);
    Findings findings;
    for (const auto* rule : all_rules) {
        const auto before = findings.size();
        rule->check(model, findings);
        for (auto& finding : std::span(findings).subspan(before))
            finding.rule = rule->page.name;
    }
    // Several sets of parameters for one resource can show the same fault.
    std::unordered_set<std::string> seen;
    std::vector<Finding*> distinct;
    for (auto& finding : findings)
        if (seen.insert(fmt::format("{} {} {}", finding.rule, finding.labels.front().span.offset,
                                    finding.message))
                .second)
            distinct.push_back(&finding);
    std::ranges::stable_sort(distinct, {},
                             [](const Finding* finding) { return finding->labels.front().span.offset; });
    Findings sorted;
    sorted.reserve(distinct.size());
    for (auto* finding : distinct)
        sorted.push_back(std::move(*finding));
    return sorted;
}

std::vector<RulePage> rule_pages() {
    std::vector<RulePage> pages(all_rules.size());
    std::ranges::transform(all_rules, pages.begin(), &Rule::page);
    return pages;
}

} // namespace ocfkit::lint
