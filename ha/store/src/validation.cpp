#include <ocfkit/ha/validation.hpp>

#include <ocfkit/lint/deployment.hpp>
#include <ocfkit/lint/plan.hpp>
#include <ocfkit/lint/policy.hpp>
#include <ocfkit/lint/report.hpp>
#include <ocfkit/runtime/host.hpp>

#include <algorithm>
#include <array>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

bool is_open(const lint::Finding& finding) {
    return finding.is_open();
}

std::string open_findings(const lint::LintResult& linted, bool colour) {
    const auto reporter = lint::text_reporter(colour);
    std::string text;
    for (const auto& finding : linted.findings)
        if (is_open(finding))
            text += reporter->add(finding);
    return text;
}

std::string first_error(const lint::LintResult& linted) {
    for (const auto& finding : linted.findings)
        if (is_open(finding) && finding.severity == lint::Severity::error)
            return fmt::format(" (line {}: {}: {})", finding.place().line(), finding.rule, finding.message);
    return "";
}

} // namespace

Validator::Validator(std::vector<std::string> profile_folders)
    : host_(std::make_unique<runtime::Host>(Settings{.profile_folders = std::move(profile_folders)})),
      context_(lint::context_of(*host_)) {}

Validator::~Validator() = default;

Validation Validator::validate(const Source& source, std::uint64_t version, bool colour) const {
    const std::array sources{&source};
    auto linted = lint::check(sources, context_);
    lint::Policy().apply(linted);
    Validation validation{.findings = open_findings(linted, colour)};
    try {
        validation.configuration = std::make_shared<const Configuration>(
            Configuration{version, source.text(), lint::validated_deployment(linted)});
    } catch (const lint::UnsafeConfiguration& unsafe) {
        validation.fault = unsafe.what() + first_error(linted);
    }
    return validation;
}

} // namespace ocfkit::ha
