#include <ocfkit/lint/policy.hpp>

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

Baseline::Key Baseline::key_of(const Finding& finding) const {
    const auto& name = finding.place().source->name();
    auto& file = relative_paths_[name];
    if (file.empty()) {
        const auto real = real_path(name);
        file =
            printable(real.empty() ? name : std::filesystem::path(real).lexically_relative(folder_).string());
    }
    std::vector<std::string> resources;
    resources.reserve(finding.resources.size());
    for (const auto& id : finding.resources)
        resources.push_back(printable(id));
    // Only the stack rules give the order of their resources a meaning.
    if (!finding.rule.starts_with("stack-"))
        std::ranges::sort(resources);
    return {file, std::string(finding.rule), finding.severity, std::move(resources)};
}

void Baseline::read(const Source& source) {
    const auto root = config::parse_toml(source);
    root.check_version();
    root.allow_only("version finding");
    const auto* findings = root.find("finding");
    for (const auto& entry : findings != nullptr ? findings->as_list() : std::span<const config::Tree>()) {
        entry.allow_only("file rule severity resources");
        ++counts_[{entry.required("file").as_text(), entry.required("rule").as_text(),
                   entry.required("severity").as_text() == "error" ? Severity::error : Severity::warning,
                   entry.required("resources").as_texts()}];
    }
}

void Baseline::add(const Finding& finding) {
    ++counts_[key_of(finding)];
}

void Baseline::apply(LintResult& result) const {
    std::map<Key, std::size_t> taken;
    for (auto& finding : result.findings) {
        if (!finding.is_open())
            continue;
        if (const auto known = counts_.find(key_of(finding));
            known != counts_.end() && taken[known->first]++ < known->second)
            finding.suppression = Finding::Suppression::baseline;
    }
}

std::string Baseline::text() const {
    std::string text = "# Findings that ocf-lint does not report. Rewrite it with --write-baseline.\nversion "
                       "= 1\nfinding = [\n";
    for (const auto& [key, count] : counts_) {
        auto [file, rule, severity, resources] = key;
        std::ranges::transform(resources, resources.begin(), in_quotes);
        for (auto left = count; left > 0; --left)
            text += fmt::format("  {{ file = {}, rule = \"{}\", severity = \"{}\", resources = [{}] }},\n",
                                in_quotes(file), rule, name_of(severity), join(resources, ", "));
    }
    return text + "]\n";
}

} // namespace ocfkit::lint
