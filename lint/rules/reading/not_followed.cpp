#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace not_followed {

constexpr std::string_view page = R"(
A script is read, and never run. Loops, functions, here-documents and most conditions are followed. This
is an error where a command surely changes the cluster in a way that its text does not tell: through a
program such as `xargs` or `cibadmin`, or from a file that the script did not write. That part is left
out, and the rest is checked.

It is a warning where the linter had to assume something, such as which way a test on an unknown value
turns out, or that a sourced file only sets variables.

Wrong:

    crm configure load update more.crm

Right: lint that file with the script, with `--one-cluster`, and waive this. For a test, give the value
with `--set`.
)";

void check(const Model& model, Findings& findings) {
    for (const auto& issue : model.structure.cluster.parse_issues)
        if (issue.kind == config::ParseIssue::Kind::unfollowed)
            findings.push_back(
                {.severity = error_if(issue.is_certain),
                 .resources = issue.resources,
                 .message = issue.message,
                 .labels = {{issue.span}},
                 .failure = issue.failure.empty() ? "whatever this does to the cluster goes unchecked"
                                                  : issue.failure,
                 .advice = issue.advice.empty() ? "write it out, or lint the configuration that it makes"
                                                : issue.advice});
}

} // namespace not_followed
} // namespace

extern const Rule not_followed_rule{
    {"not-followed", "Part of an input cannot be followed without running it", not_followed::page},
    not_followed::check};

} // namespace ocfkit::lint
