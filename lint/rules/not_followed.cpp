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
    for (const auto& slip : model.structure.cluster.slips)
        if (slip.kind == config::Slip::Kind::unfollowed)
            findings.push_back({.severity = error_if(slip.is_certain),
                                .resources = slip.resources,
                                .message = slip.message,
                                .labels = {{slip.span}},
                                .failure = "whatever this does to the cluster goes unchecked",
                                .advice = slip.advice.empty()
                                              ? "write it out, or lint the configuration that it makes"
                                              : slip.advice});
}

} // namespace not_followed
} // namespace

extern const Rule not_followed_rule{
    {"not-followed", "Part of an input cannot be followed without running it", not_followed::page},
    not_followed::check};

} // namespace ocfkit::lint
