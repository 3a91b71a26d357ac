#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace unknown_value {

constexpr std::string_view page = R"(
A script or a playbook takes a value from its environment, its arguments or the output of a command.
Only that value goes unchecked. The resource stays, and nothing else is reported because of it. This
is a warning, given once for each variable. A password needs no value.

Unchecked:

    pcs resource create vip IPaddr2 ip="$SERVICE_ADDRESS"

Checked: run `ocf-lint --set SERVICE_ADDRESS=192.0.2.10`, or put it in `[values]` in the facts file.
)";

void check(const Model& model, Findings& findings) {
    for (const auto& issue : model.structure.cluster.parse_issues)
        if (issue.kind == config::ParseIssue::Kind::unknown)
            findings.push_back({.severity = Severity::warning,
                                .message = issue.message,
                                .labels = {{issue.span}},
                                .failure = "whatever depends on this value goes unchecked",
                                .advice = issue.advice});
}

} // namespace unknown_value
} // namespace

extern const Rule unknown_value_rule{{"unknown-value", "Only a run could tell a value", unknown_value::page},
                                     unknown_value::check};

} // namespace ocfkit::lint
