#include <ocfkit/ha/copies.hpp>

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <utility>

namespace ocfkit::ha {

SyncFinding read_sync_test(const SyncTest& test, std::string_view output) {
    const auto pieces = split(output, "\r\n");
    const std::vector<std::string> lines(pieces.begin(), pieces.end());
    const auto is_found = [&](const Pattern& pattern) {
        return std::ranges::any_of(lines, [&](const std::string& line) { return pattern.matches(line); });
    };
    SyncFinding finding{SyncVerdict::unknown, "its test gave an answer that the profile does not know"};
    bool is_decided = false;
    for (const auto& rule : test.rules) {
        if (!std::ranges::all_of(rule.lines, is_found) || std::ranges::any_of(rule.no_lines, is_found))
            continue;
        if (!rule.verdict) {
            finding.warnings.push_back({rule.text, rule.remedy});
        } else if (!std::exchange(is_decided, true)) {
            finding.verdict = *rule.verdict;
            finding.detail = rule.text;
        }
    }
    return finding;
}

} // namespace ocfkit::ha
