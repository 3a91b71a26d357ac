#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace refused_command {

constexpr std::string_view page = R"(
pcs or crm would not take a command. The cluster is judged without it, and the rest is still checked.

It is an error if the command is malformed, if the version that `--for` names lacks it, or if it gives
the id of one resource to another. It is a warning if the command only repeats a resource, or is a
constraint that pcs turns down: a second one between the same two resources, even of another kind or
score; one on a tag, or on a resource inside a clone; or an order between two members of one group.

Wrong:

    pcs constraint order fs then app kind=Optional
    pcs constraint order fs then app

Right: keep only the constraint that is meant.
)";

void check(const Model& model, Findings& findings) {
    for (const auto& issue : model.structure.cluster.parse_issues)
        if (issue.kind == config::ParseIssue::Kind::refused)
            findings.push_back({.severity = error_if(issue.is_certain),
                                .resources = issue.resources,
                                .message = issue.message,
                                .labels = {{issue.span}},
                                .failure = "the script stops here, or goes on without this command",
                                .advice = issue.advice});
}

} // namespace refused_command
} // namespace

extern const Rule refused_command_rule{
    {"refused-command", "A script's command will be refused", refused_command::page}, refused_command::check};

} // namespace ocfkit::lint
