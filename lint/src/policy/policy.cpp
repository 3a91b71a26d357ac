#include "inline_waivers.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/config/tree.hpp>
#include <ocfkit/schema/encoding.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

using config::Tree;

std::unique_ptr<const Source> source_at(const std::string& path) {
    return schema::decode(path, read_file(path, config::largest_input));
}

std::string path_in(const Tree& value) {
    const auto& settings = value.span.source->name();
    const auto& path = value.as_text();
    return path.starts_with('/') ? path : settings.substr(0, settings.rfind('/') + 1) + path;
}

std::string rule_named(const std::string& name, Span where) {
    if (const auto fault = rule_fault(name))
        throw InputError(where, *fault);
    return name;
}

Waiver read_waiver(const Tree& entry) {
    entry.allow_only("rule resources file reason");
    const auto* reason = entry.find("reason");
    if (reason == nullptr || trim(reason->as_text()).empty())
        throw InputError(entry.span, "a waiver needs a reason");
    const auto& rule = entry.required("rule");
    Waiver waiver{.rule = rule_named(rule.as_text(), rule.span), .span = rule.key_span.through(rule.span)};
    if (const auto* resources = entry.find("resources"))
        waiver.resources = resources->as_texts();
    if (const auto* file = entry.find("file")) {
        waiver.file = real_path(path_in(*file));
        // One for a file that is gone can never be used.
        waiver.tried = waiver.file.empty();
        waiver.file = waiver.tried ? path_in(*file) : waiver.file;
    }
    return waiver;
}

std::optional<Severity> read_severity(const Tree& entry) {
    const auto& level = entry.as_text();
    if (!is_one_of(level, "error warning off"))
        throw InputError(entry.span, fmt::format("'{}' is not error, warning or off", level));
    return level == "off" ? std::nullopt
                          : std::optional(level == "error" ? Severity::error : Severity::warning);
}

void grade(const Policy& policy, Finding& finding) {
    const auto chosen = policy.severities.find(finding.rule);
    if (chosen != policy.severities.end() && chosen->second)
        finding.severity = *chosen->second;
    else if (chosen != policy.severities.end())
        finding.suppression = Finding::Suppression::waiver;
}

} // namespace

void Policy::load_baseline() {
    if (!baseline_file.empty())
        baseline.emplace(baseline_file).read(source_at(baseline_file));
}

Facts Policy::load_facts() const {
    return facts_file.empty() ? Facts() : read_facts(*source_at(facts_file));
}

void Policy::apply(LintResult& result) {
    if (auto faults = apply_inline_waivers(result); !faults.empty()) {
        std::ranges::move(faults, std::back_inserter(result.findings));
        sort_findings(result);
    }
    for (const auto* input : waivers.empty() ? std::span<const Source* const>() : result.cluster->sources) {
        const auto path = real_path(input->name());
        for (auto& waiver : waivers) {
            if (!waiver.file.empty() && waiver.file != path)
                continue;
            waiver.tried = true;
            for (auto& finding : result.findings)
                if (finding.place().source == input && covers(waiver, finding)) {
                    waiver.used = true;
                    finding.suppression = Finding::Suppression::waiver;
                }
        }
    }
    for (auto& finding : result.findings)
        grade(*this, finding);
    if (baseline)
        baseline->apply(result);
}

std::vector<Finding> Policy::unused_waivers() const {
    auto findings = baseline ? baseline->stale_entries() : Findings();
    for (const auto& waiver : waivers)
        if (waiver.tried && !waiver.used)
            findings.push_back(unused_waiver(waiver));
    for (auto& finding : findings)
        grade(*this, finding);
    return findings;
}

Policy read_policy(std::unique_ptr<const Source> source) {
    const auto root = config::parse_toml(*source);
    root.check_version();
    root.allow_only("version facts baseline severity waiver cluster");
    Policy policy{std::move(source)};
    for (const auto& section : root.children) {
        if (section.key == "facts") {
            policy.facts_file = path_in(section);
        } else if (section.key == "baseline") {
            policy.baseline_file = path_in(section);
        } else if (section.key == "severity") {
            for (const auto& entry : section.as_table())
                policy.severities[rule_named(entry.key, entry.key_span)] = read_severity(entry);
        } else if (section.key == "waiver") {
            std::ranges::transform(section.as_list(), std::back_inserter(policy.waivers), read_waiver);
        } else if (section.key == "cluster") {
            for (const auto& entry : section.as_list()) {
                entry.allow_only("files");
                std::ranges::transform(entry.required("files").as_list(),
                                       std::back_inserter(policy.clusters.emplace_back()), path_in);
            }
        }
    }
    return policy;
}

Policy load_policy(const std::string& path) {
    constexpr const char* usual = ".ocf-lint.toml";
    if (path.empty() && real_path(usual).empty())
        return {};
    return read_policy(source_at(path.empty() ? usual : path));
}

} // namespace ocfkit::lint
