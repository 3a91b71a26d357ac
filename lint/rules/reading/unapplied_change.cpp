#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace unapplied_change {

constexpr std::string_view page = R"(
`pcs -f` changes only a file, and crm's `cib new` only a shadow. If no later command pushes the file or
commits the shadow, the cluster gets none of it. A push also goes wrong if the cluster was changed
after the file was fetched. The changes are checked as if they were applied. This is a warning, since
another script may push the file; with `--one-cluster`, that one counts.

Wrong:

    pcs cluster cib work.xml
    pcs -f work.xml constraint order vg then fs

Right: end with `pcs cluster cib-push work.xml --config`.
)";

void check(const Model& model, Findings& findings) {
    for (const auto& issue : model.structure.cluster.parse_issues)
        if (issue.kind == config::ParseIssue::Kind::unapplied)
            findings.push_back({.severity = Severity::warning,
                                .message = issue.message,
                                .labels = {{issue.span}},
                                .failure = issue.failure,
                                .advice = issue.advice});
}

} // namespace unapplied_change
} // namespace

extern const Rule unapplied_change_rule{
    {"unapplied-change", "A script's changes never reach the cluster", unapplied_change::page},
    unapplied_change::check};

} // namespace ocfkit::lint
