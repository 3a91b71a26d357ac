#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace broken_continuation {

constexpr std::string_view page = R"(
A shell continues a command only if the backslash is the very last thing on its line. With a blank
after it, the tool gets half of the command and a blank word, and the next line runs as a command of
its own. The linter reads the command as it was meant, so that this is the only finding. crm itself
overlooks such a blank, so crm text never gets this.

Wrong, with `_` for the blank:

    pcs resource create vip IPaddr2 \_
        ip=192.0.2.10

Right: delete the blank.
)";

void check(const Model& model, Findings& findings) {
    for (const auto& issue : model.structure.cluster.parse_issues)
        if (issue.kind == config::ParseIssue::Kind::continuation)
            findings.push_back({.message = issue.message,
                                .labels = {{issue.span}},
                                .failure = "the tool refuses the first half, and the next line is no command",
                                .advice = "delete the blank"});
}

} // namespace broken_continuation
} // namespace

extern const Rule broken_continuation_rule{{"broken-continuation",
                                            "A blank follows the backslash that should continue a command",
                                            broken_continuation::page},
                                           broken_continuation::check};

} // namespace ocfkit::lint
