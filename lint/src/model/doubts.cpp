#include "doubts.hpp"

#include "unknown_values.hpp"
#include "unshown.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {

/// Their findings are about the text itself.
constexpr std::string_view rules_of_the_text =
    "not-followed unknown-value refused-command unapplied-change broken-continuation unknown-reference";
/// They find that a tie is missing.
constexpr std::string_view rules_of_stacks = "stack-order stack-colocation";

/// They name several resources, and no tie between those would answer them.
constexpr std::string_view rules_without_ties =
    "duplicate-instance unknown-agent short-timeout no-monitor unmonitored-role fence-race "
    "fence-method-cycle unfenceable-node invalid-option deprecated-option invalid-clone";

/// A resource, what holds it, and what it holds.
std::vector<std::string_view> family_of(const Structure& structure, std::string_view name) {
    std::vector<std::string_view> family;
    const auto id = structure.find(name);
    if (!id)
        return family;
    for (auto at = id; at; at = structure[*at].parent)
        family.emplace_back(structure[*at].id);
    for (const auto leaf : structure.leaves(*id))
        family.emplace_back(structure[leaf].id);
    return family;
}

bool mentions(const Finding& finding, const std::string& topic) {
    const auto has = [&](const std::string& text) { return text.find(topic) != npos; };
    return has(finding.message) || has(finding.why) || has(finding.failure) || has(finding.advice) ||
           std::ranges::any_of(finding.fixes, has, &Fix::advice);
}

void add_reason(Finding& finding, std::string_view reason) {
    finding.why.append(finding.why.empty() ? "" : "; ").append(reason);
}

} // namespace

Doubts::Doubts(const Model& model) : model_(model) {
    const auto& cluster = model.structure.cluster;
    may_lack_provider_ = cluster.gaps.may_lack_resources;
    for (const auto& name : std::unordered_set(cluster.gaps.unsettled.begin(), cluster.gaps.unsettled.end()))
        for (const auto member : family_of(model.structure, name))
            unsettled_.insert(member);
    for (const auto& name : std::unordered_set(cluster.gaps.untied.begin(), cluster.gaps.untied.end()))
        for (const auto member : family_of(model.structure, name))
            untied_.insert(member);
    for (const auto& note : cluster.version_notes)
        for (const auto member : family_of(model.structure, note.resource))
            notes_.emplace(member, &note);
    for (const auto* sets : {&cluster.properties, &cluster.resource_defaults, &cluster.operation_defaults})
        index(*sets);
    for (const auto& resource : cluster.resources) {
        index(resource.parameters);
        index(resource.meta);
        for (const auto& operation : resource.operations) {
            index(operation.options);
            index(operation.parameters);
        }
    }
    if (unknown_.empty())
        return;
    for (const auto id : model.structure.leaves())
        for (const auto& variant : model.instances.variants(id))
            for (const auto& provision : variant.instance.provisions)
                if (provision.value.type == profiles::ValueType::path && is_unknown(variant, provision.value))
                    may_lack_provider_ = true;
}

void Doubts::index(const std::vector<config::Setting>& settings) {
    for (const auto& setting : settings)
        if (setting.is_unknown)
            unknown_[{setting.span.source, setting.span.offset}] = config::holds_unknown(setting.name);
}

void Doubts::index(const config::SettingSets& sets) {
    for (const auto& set : sets)
        index(set.settings);
}

bool Doubts::shows_unknown_value(const Finding& finding) const {
    // A name can be wrong whatever its value, and a stack is known only from what is known.
    const bool is_about_name =
        finding.rule.starts_with("unknown-") || finding.rule.starts_with("deprecated-");
    return !unknown_.empty() && !is_one_of(finding.rule, rules_of_stacks) &&
           std::ranges::any_of(finding.labels, [&](const Label& label) {
               const auto found = unknown_.find({label.span.source, label.span.offset});
               return found != unknown_.end() && (found->second || !is_about_name);
           });
}

/// No further constraint mends the order within a group.
bool Doubts::is_within_group(const Finding& finding) const {
    const auto& structure = model_.structure;
    const auto group_of = [&](const std::string& name) {
        const auto id = structure.find(name);
        return id ? structure.group_of(*id) : std::nullopt;
    };
    const auto group = finding.resources.size() == 2 ? group_of(finding.resources[0]) : std::nullopt;
    return group && group == group_of(finding.resources[1]);
}

bool Doubts::is_unsettled(const Finding& finding) const {
    const auto& names = finding.resources;
    const bool is_about_ties =
        names.size() > 1 ? !is_one_of(finding.rule, rules_without_ties) : finding.rule == "clone-options";
    return is_about_ties &&
           (std::ranges::any_of(names, [&](const std::string& id) { return unsettled_.contains(id); }) ||
            std::ranges::all_of(names, [&](const std::string& id) { return untied_.contains(id); })) &&
           !is_within_group(finding);
}

void Doubts::name_versions(Finding& finding) const {
    for (const auto& id : finding.resources)
        for (auto [at, end] = notes_.equal_range(id); at != end; ++at)
            if (const auto& note = *at->second; std::ranges::any_of(
                    note.topics, [&](const auto& topic) { return mentions(finding, topic); })) {
                add_reason(finding, note.text);
                finding.severity = note.is_doubtful ? Severity::warning : finding.severity;
                return;
            }
}

bool Doubts::weigh(Finding& finding) const {
    if (rests_on_unshown(model_.structure, finding))
        return false;
    if (is_one_of(finding.rule, rules_of_the_text))
        return true;
    const auto has_unknown_agent = [this](const std::string& name) {
        const auto id = model_.structure.find(name);
        return id && config::holds_unknown(model_.structure[*id].agent);
    };
    if (std::ranges::any_of(finding.resources, has_unknown_agent) || shows_unknown_value(finding) ||
        is_unsettled(finding) || (may_lack_provider_ && finding.rule == "host-local-data"))
        return false;
    if (model_.structure.cluster.gaps.may_lack_ties && is_one_of(finding.rule, rules_of_stacks) &&
        !is_within_group(finding)) {
        finding.severity = Severity::warning;
        add_reason(finding, "a command whose resources are not known may tie the two");
    }
    name_versions(finding);
    return true;
}

} // namespace ocfkit::lint
