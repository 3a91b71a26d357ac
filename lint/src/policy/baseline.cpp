#include <ocfkit/lint/policy.hpp>

#include "rule.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/config/tree.hpp>

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

/// As a TOML string. What is not printable stays escaped in the value too, so keys are compared in that form.
std::string in_quotes(const std::string& printable_text) {
    return '"' + replace_all(replace_all(printable_text, "\\", "\\\\"), "\"", "\\\"") + '"';
}

} // namespace

Baseline::Baseline(const std::string& path) : folder_(real_path(path.substr(0, path.rfind('/') + 1) + ".")) {}

const std::string& Baseline::relative_path(const Source& source) const {
    const auto& name = source.name();
    auto& file = relative_paths_[name];
    if (file.empty()) {
        const auto real = real_path(name);
        file =
            printable(real.empty() ? name : std::filesystem::path(real).lexically_relative(folder_).string());
    }
    return file;
}

Baseline::Key Baseline::key_of(const Finding& finding) const {
    std::vector<std::string> resources;
    resources.reserve(finding.resources.size());
    for (const auto& id : finding.resources)
        resources.push_back(printable(id));
    // Only the stack rules give the order of their resources a meaning.
    if (!finding.rule.starts_with("stack-"))
        std::ranges::sort(resources);
    return {relative_path(*finding.place().source), std::string(finding.rule), finding.severity,
            std::move(resources)};
}

void Baseline::read(std::unique_ptr<const Source> source) {
    source_ = std::move(source);
    const auto root = config::parse_toml(*source_);
    root.check_version();
    root.allow_only("version finding");
    const auto* findings = root.find("finding");
    for (const auto& entry : findings != nullptr ? findings->as_list() : std::span<const config::Tree>()) {
        entry.allow_only("file rule severity resources");
        entries_[{entry.required("file").as_text(), entry.required("rule").as_text(),
                  entry.required("severity").as_text() == "error" ? Severity::error : Severity::warning,
                  entry.required("resources").as_texts()}]
            .spans.push_back(entry.span);
    }
}

void Baseline::add(const Finding& finding) {
    entries_[key_of(finding)].spans.emplace_back();
}

void Baseline::apply(LintResult& result) const {
    std::map<Key, std::size_t> taken;
    for (auto& finding : result.findings) {
        if (!finding.is_open())
            continue;
        if (const auto known = entries_.find(key_of(finding));
            known != entries_.end() && taken[known->first]++ < known->second.spans.size())
            finding.suppression = Finding::Suppression::baseline;
    }
}

void Baseline::note_checked(const LintResult& result) {
    for (const auto* source : result.cluster->sources)
        checked_files_.insert(relative_path(*source));
    for (const auto& finding : result.findings)
        if (finding.suppression == Finding::Suppression::baseline)
            ++entries_.at(key_of(finding)).used;
}

Findings Baseline::stale_entries() const {
    Findings findings;
    for (const auto& [key, entries] : entries_) {
        const auto& [file, rule, severity, resources] = key;
        const bool is_checked = checked_files_.contains(file);
        if (!is_checked && (file == "<stdin>" || !real_path(folder_ + "/" + file).empty()))
            continue;
        for (auto at = entries.used; at < entries.spans.size(); ++at)
            findings.push_back(
                {.rule = unused_waiver_page.name,
                 .severity = Severity::warning,
                 .resources = resources,
                 .message = fmt::format("this baseline entry for {} no longer matches a finding{}", rule,
                                        is_checked ? "" : ": its file is gone"),
                 .labels = {{entries.spans[at]}},
                 .failure = "if the fault comes back, it is not reported",
                 .advice = "delete the entry, or run --write-baseline again"});
    }
    return findings;
}

std::string Baseline::text() const {
    std::string text = "# Findings that ocf-lint does not report. Rewrite it with --write-baseline.\nversion "
                       "= 1\nfinding = [\n";
    for (const auto& [key, entries] : entries_) {
        auto [file, rule, severity, resources] = key;
        std::ranges::transform(resources, resources.begin(), in_quotes);
        for (auto left = entries.spans.size(); left > 0; --left)
            text += fmt::format("  {{ file = {}, rule = \"{}\", severity = \"{}\", resources = [{}] }},\n",
                                in_quotes(file), rule, name_of(severity), join(resources, ", "));
    }
    return text + "]\n";
}

} // namespace ocfkit::lint
