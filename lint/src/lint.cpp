#include "drbd_facts.hpp"
#include "rule.hpp"

#include "model/doubts.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {

/// Drops the fixes that the input's dialect cannot express, and shows the first of the rest.
void word_fixes(config::Patcher& patcher, Finding& finding) {
    for (auto fix = finding.fixes.begin(); fix != finding.fixes.end(); fix = finding.fixes.erase(fix)) {
        std::vector<std::string> statements;
        const auto can_be_written = [&](const config::Edit& edit) {
            auto patch = patcher(edit);
            if (!patch.shown.empty())
                statements.push_back(std::move(patch.shown));
            return !patch.replacements.empty();
        };
        if (std::ranges::all_of(fix->edits, can_be_written)) {
            finding.advice = fix->advice;
            finding.statements = std::move(statements);
            return;
        }
    }
}

std::vector<Dependency> dependencies_of(const Model& model) {
    std::vector<Dependency> dependencies;
    dependencies.reserve(model.stackings.size());
    for (const auto& stacking : model.stackings) {
        const auto& need = *stacking.upper.need;
        dependencies.push_back({stacking.upper.id, stacking.lower.id,
                                need.value.text.empty()
                                    ? need.declared->kind
                                    : model.instances.shown(stacking.upper.id, need.value),
                                stacking.promoted, stacking.soft, stacking.ordered == Truth::yes,
                                stacking.placed == Truth::yes});
    }
    return dependencies;
}

} // namespace

LintResult check(std::span<const Source* const> sources, const Context& context) {
    const auto can_promote = [&](const std::string& name) {
        const auto agent = name.starts_with("ocf:") ? context.agents(name) : nullptr;
        return agent && agent->metadata && agent->metadata->offers("promote");
    };
    LintResult result{std::make_unique<config::Cluster>(
        config::read_cluster(sources, {context.agent_names, context.facts.nodes, context.facts.values,
                                       context.facts.versions, can_promote}))};
    result.model = std::make_shared<const Model>(*result.cluster,
                                                 with_drbd_facts(context, result.cluster->surroundings));
    const auto& model = *result.model;
    config::Patcher patcher(*result.cluster);
    // Several sets of parameters for one resource can show the same fault.
    std::unordered_set<std::string> seen;
    const Doubts doubts(model);
    for (const auto* rule : all_rules()) {
        Findings found;
        rule->check(model, found);
        for (auto& finding : found) {
            finding.rule = rule->page.name;
            if (!doubts.weigh(finding))
                continue;
            const auto place = finding.place();
            if (!seen.insert(fmt::format("{} {} {} {}", finding.rule, place.source->name(), place.offset,
                                         finding.message))
                     .second)
                continue;
            word_fixes(patcher, finding);
            result.findings.push_back(std::move(finding));
        }
    }
    sort_findings(result);
    result.dependencies = dependencies_of(model);
    return result;
}

void sort_findings(LintResult& result) {
    const auto& sources = result.cluster->sources;
    std::vector<std::tuple<std::ptrdiff_t, std::uint32_t, Finding*>> order;
    order.reserve(result.findings.size());
    for (auto& finding : result.findings)
        order.emplace_back(std::ranges::find(sources, finding.place().source) - sources.begin(),
                           finding.place().offset, &finding);
    std::ranges::sort(order);
    Findings sorted;
    sorted.reserve(order.size());
    for (const auto& entry : order)
        sorted.push_back(std::move(*std::get<Finding*>(entry)));
    result.findings = std::move(sorted);
}

std::vector<RulePage> rule_pages() {
    std::vector<RulePage> pages(all_rules().size());
    std::ranges::transform(all_rules(), pages.begin(), &Rule::page);
    pages.insert(pages.end(), {invalid_waiver_page, unused_waiver_page});
    return pages;
}

} // namespace ocfkit::lint
