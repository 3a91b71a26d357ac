#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace refused_command {

constexpr std::string_view page = R"(
pcs refuses a second constraint between the same two resources, even one of another kind or score; a
constraint on a resource inside a clone; and an order between two members of one group. The cluster
then lacks that constraint, and is judged without it. This is a warning.

Wrong:

    pcs constraint order fs then app kind=Optional
    pcs constraint order fs then app

Right: keep only the constraint that is meant.
)";

void check(const Model& model, Findings& findings) {
    for (const auto& issue : model.structure.cluster.parse_issues)
        if (issue.kind == config::ParseIssue::Kind::refused)
            findings.push_back({.severity = Severity::warning,
                                .resources = issue.resources,
                                .message = issue.message,
                                .labels = {{issue.span}},
                                .failure = "the script stops here, or goes on without this constraint"});
}

} // namespace refused_command
} // namespace

extern const Rule refused_command_rule{
    {"refused-command", "A script's command will be refused", refused_command::page}, refused_command::check};

} // namespace ocfkit::lint
