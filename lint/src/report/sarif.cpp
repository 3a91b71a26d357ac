#include "json.hpp"
#include "wording.hpp"

#include <algorithm>
#include <cctype>
#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

std::string uri_of(std::string_view path) {
    while (path.starts_with("./"))
        path.remove_prefix(2);
    std::string uri = path.starts_with('/') ? "file://" : "";
    for (const char letter : path)
        if (const auto byte = static_cast<unsigned char>(letter);
            std::isalnum(byte) != 0 || std::string_view("/-._~").find(letter) != std::string_view::npos)
            uri += letter;
        else
            uri += fmt::format("%{:02X}", byte);
    return uri;
}

/// In a SARIF message, square brackets make links and braces are placeholders.
Json message(std::string text) {
    for (const auto& [from, to] : {std::pair("[", "\\["), {"]", "\\]"}, {"{", "{{"}, {"}", "}}"}})
        text = replace_all(std::move(text), from, to);
    return {{"text", text}};
}

Json location(const std::string& file, const Json& region) {
    Json physical;
    physical["artifactLocation"]["uri"] = uri_of(file);
    if (!region.is_null())
        physical["region"] = region;
    return {{"physicalLocation", physical}};
}

Json location(const std::string& file, unsigned line) {
    return location(file, line != 0 ? Json{{"startLine", line}} : Json());
}

Json location(Span span) {
    const auto start = span.source->position_of(span.offset);
    const auto end = span.source->position_of(span.end());
    return location(span.source->name(), {{"startLine", start.line},
                                          {"startColumn", start.column},
                                          {"endLine", end.line},
                                          {"endColumn", end.column}});
}

/// SARIF 2.1.0, with one result to a line.
class SarifReporter final : public Reporter {
public:
    explicit SarifReporter(std::string_view version) : version_(version) {}

    std::string add(const Finding& finding) override {
        Json result;
        result["ruleId"] = finding.rule;
        result["level"] = name_of(finding.severity);
        result["message"] = message(whole_story(finding));
        result["locations"].push_back(location(finding.place()));
        for (std::size_t at = 1; at < finding.labels.size(); ++at) {
            auto related = location(finding.labels[at].span);
            related["id"] = at;
            if (!finding.labels[at].text.empty())
                related["message"] = message(safe(finding.labels[at].text));
            result["relatedLocations"].push_back(std::move(related));
        }
        result["partialFingerprints"]["ocfLintFinding/v1"] = fingerprint(finding);
        result["properties"]["resources"] = finding.resources;
        return (std::exchange(begun_, true) ? ",\n" : opening()) + dump(result);
    }

    std::string finish(std::span<const InputError> unread, const Coverage& coverage) override {
        Json invocation;
        invocation["executionSuccessful"] = unread.empty();
        const auto notify = [&](const char* level, const std::string& text) -> Json& {
            return invocation["toolExecutionNotifications"].emplace_back(
                Json{{"level", level}, {"message", message(safe(text))}});
        };
        for (const auto& error : unread)
            notify("error", error.cause)["locations"].push_back(location(error.file, error.line));
        for (const auto* gaps : {&coverage.without_profile, &coverage.skipped})
            for (const auto& gap : *gaps)
                notify("note", gap.reason)["locations"].push_back(location(gap.file, gap.line));
        invocation["properties"]["coverage"] = coverage.text();
        return (begun_ ? "\n" : opening()) + "], \"invocations\": [" + dump(invocation) + "]}]}\n";
    }

private:
    /// As in a baseline, lines and wording play no part. Findings of one kind are numbered.
    std::string fingerprint(const Finding& finding) {
        auto resources = finding.resources;
        if (!finding.rule.starts_with("stack-"))
            std::ranges::sort(resources);
        const auto kind = digest(fmt::format("{} {} {}", uri_of(finding.place().source->name()), finding.rule,
                                             join(resources, "\n")));
        return fmt::format("{}:{}", kind, ++counts_[kind]);
    }

    [[nodiscard]] std::string opening() const {
        Json driver{{"name", "ocf-lint"}, {"version", version_}};
        for (const auto& page : rule_pages()) {
            Json rule;
            rule["id"] = page.name;
            rule["shortDescription"]["text"] = page.summary;
            rule["help"]["text"] = rule["help"]["markdown"] = trim(page.text);
            driver["rules"].push_back(std::move(rule));
        }
        return R"({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{)"
               "\n\"tool\": {\"driver\": " +
               dump(driver) + "},\n\"columnKind\": \"unicodeCodePoints\", \"results\": [\n";
    }

    std::string_view version_;
    bool begun_ = false;
    TextMap<unsigned> counts_;
};

} // namespace

std::unique_ptr<Reporter> sarif_reporter(std::string_view version) {
    return std::make_unique<SarifReporter>(version);
}

} // namespace ocfkit::lint
