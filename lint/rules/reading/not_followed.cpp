#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace not_followed {

constexpr std::string_view page = R"(
A script is read, and never run. Where it changes the cluster inside a loop, a condition or a function,
with the output of a command, through another program, or from another file, its text does not tell
what the cluster will be. That part is left out, and the rest is checked.

Wrong:

    for share in a b; do pcs resource create "export-$share" exportfs ...; done

Right: write the commands out. Or lint what the script makes, with `pcs -f new.xml`, and waive this.
)";

void check(const Model& model, Findings& findings) {
    for (const auto& issue : model.structure.cluster.parse_issues)
        if (issue.kind == config::ParseIssue::Kind::unfollowed)
            findings.push_back({.severity = error_if(issue.is_certain),
                                .resources = issue.resources,
                                .message = issue.message,
                                .labels = {{issue.span}},
                                .failure = "whatever this does to the cluster goes unchecked",
                                .advice = issue.advice.empty()
                                              ? "write it out, or lint the configuration that it makes"
                                              : issue.advice});
}

} // namespace not_followed
} // namespace

extern const Rule not_followed_rule{
    {"not-followed", "Part of an input cannot be followed without running it", not_followed::page},
    not_followed::check};

} // namespace ocfkit::lint
