#pragma once

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/lint/report.hpp>

#include <fmt/core.h>

namespace ocfkit::lint {

/// Without secrets and control characters.
inline std::string safe(std::string_view text) {
    return printable(mask_embedded(text));
}

inline std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

inline std::string advice_with_statements(const Finding& finding) {
    return finding.statements.empty() ? finding.advice
                                      : finding.advice + ": " + join(finding.statements, "; ");
}

/// The message, the reason, the failure and the fix, on a line each.
inline std::string whole_story(const Finding& finding) {
    const auto line = [](const std::string& heading, const std::string& text) {
        return text.empty() ? "" : "\n" + heading + safe(text);
    };
    return safe(finding.message) + line("Why: ", finding.why) + line("Failure: ", finding.failure) +
           line("Fix: ", advice_with_statements(finding));
}

} // namespace ocfkit::lint
