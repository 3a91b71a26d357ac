#include "inline_waivers.hpp"

#include "model/directives.hpp"
#include "rule.hpp"

#include <ocfkit/base/suggest.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>

namespace ocfkit::lint {

const RulePage invalid_waiver_page{"invalid-waiver", "A waiver has no reason, or names no rule", R"(
A comment that begins with `ocf-lint:` must read `allow RULE [RESOURCE...] because REASON`, unless it
declares a need with `UPPER needs LOWER`. Any other waives nothing.

Wrong:

    # ocf-lint: allow stack-order

Right:

    # ocf-lint: allow stack-order because the application waits for the mount itself
)"};

const RulePage unused_waiver_page{"unused-waiver", "A waiver or a baseline entry silences nothing", R"(
The finding that a waiver was written for is gone, or the waiver stands in the wrong place. Left there,
it would hide the next such finding. This is a warning. Delete the waiver, or move it.

The same holds for an entry of the baseline whose finding or file is gone.
)"};

namespace {

struct InlineWaiver : Waiver {
    unsigned line = 0; ///< of the statement that it is about, if it names no resource
};

/// The offset of the first thing from `at` on that is no comment.
std::size_t next_statement(std::string_view text, std::size_t at) {
    while ((at = text.find_first_not_of(blanks, at)) != npos &&
           (text[at] == '#' || text.substr(at).starts_with("<!--"))) {
        const std::string_view closer = text[at] == '#' ? "\n" : "-->";
        at = std::min(text.find(closer, at), text.size()) + closer.size();
    }
    return std::min(at, text.size());
}

void read_waivers(const Source& source, std::vector<InlineWaiver>& waivers, Findings& faults) {
    const std::string_view text = source.text();
    std::size_t statement = 0;
    for (const auto& directive : directives_in(source)) {
        if (directive.declares_a_need())
            continue;
        const auto& [span, words, ends_a_statement] = directive;
        const std::size_t start = span.offset;
        const auto because = std::ranges::find(words, "because");
        auto fault = words.size() > 1 && words[0] == "allow"
                         ? rule_fault(words[1])
                         : "write 'allow RULE [RESOURCE...] because REASON'";
        if (!fault && words.end() - because < 2)
            fault = "a waiver needs a reason, after the word 'because'";
        if (fault) {
            faults.push_back({.rule = invalid_waiver_page.name, .message = *fault, .labels = {{span}}});
            continue;
        }
        statement = statement > start ? statement : next_statement(text, start);
        waivers.push_back({{std::string(words[1]), {words.begin() + 2, because}, "", span},
                           source.line_of(ends_a_statement ? start : statement)});
    }
}

} // namespace

std::optional<std::string> rule_fault(std::string_view name) {
    static const auto names = [] {
        std::vector<std::string> all;
        for (const auto& page : rule_pages())
            all.emplace_back(page.name);
        return all;
    }();
    if (std::ranges::find(names, name) != names.end())
        return std::nullopt;
    return fmt::format("there is no rule '{}'{}", name, did_you_mean(name, names));
}

bool covers(const Waiver& waiver, const Finding& finding) {
    return waiver.rule == finding.rule && std::ranges::all_of(waiver.resources, [&](const std::string& id) {
               return std::ranges::find(finding.resources, id) != finding.resources.end();
           });
}

Finding unused_waiver(const Waiver& waiver) {
    return {.rule = unused_waiver_page.name,
            .severity = Severity::warning,
            .resources = waiver.resources,
            .message = fmt::format("this waiver of {} waives nothing", waiver.rule),
            .labels = {{waiver.span}},
            .advice = "delete it, or move it to the line above what it is about"};
}

Findings apply_inline_waivers(LintResult& result) {
    std::vector<InlineWaiver> waivers;
    Findings faults;
    for (const auto* source : result.cluster->sources)
        read_waivers(*source, waivers, faults);
    if (waivers.empty())
        return faults;

    std::multimap<std::string_view, InlineWaiver*> by_resource;
    std::multimap<std::pair<const Source*, unsigned>, InlineWaiver*> by_line;
    for (auto& waiver : waivers)
        if (waiver.resources.empty())
            by_line.emplace(std::pair(waiver.span.source, waiver.line), &waiver);
        else
            by_resource.emplace(waiver.resources[0], &waiver);
    std::unordered_map<std::string_view, Span> definitions;
    for (const auto& resource : result.cluster->resources)
        if (const auto [entry, is_new] = definitions.emplace(resource.id, resource.span); !is_new)
            entry->second = {}; // several lists have this id

    for (auto& finding : result.findings) {
        const auto try_all = [&](auto range) {
            for (auto [next, end] = range; next != end; ++next)
                if (covers(*next->second, finding)) {
                    next->second->used = true;
                    finding.suppression = Finding::Suppression::waiver;
                }
        };
        for (const auto& id : finding.resources)
            try_all(by_resource.equal_range(id));
        // A finding may point into a statement of several lines, which begins with its resource.
        const auto subject =
            finding.resources.empty() ? definitions.end() : definitions.find(finding.resources[0]);
        for (const auto place : {finding.place(), subject != definitions.end() ? subject->second : Span()})
            try_all(by_line.equal_range({place.source, place.line()}));
    }
    for (const auto& waiver : waivers)
        if (!waiver.used)
            faults.push_back(unused_waiver(waiver));
    return faults;
}

} // namespace ocfkit::lint
