#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace invalid_need {

constexpr std::string_view page = R"(
A comment `ocf-lint: UPPER needs LOWER`, or an entry under `[needs]` in the facts file, declares a stack
that no parameter shows. This one names a resource that does not exist, asks for a promotion that cannot
happen, or is not in that form. So the stack that it was meant to guard goes unchecked.

One facts file can serve several clusters. An entry there with one unknown name is therefore a warning, and
an entry with two is taken to be about another cluster.

Wrong:

    # ocf-lint: app needs fs-dta

Right:

    # ocf-lint: app needs fs-data
)";

void check(const Model& model, Findings& findings) {
    for (const auto& fault : model.declared.faults)
        findings.push_back({.severity = error_if(fault.is_certain),
                            .resources = fault.resources,
                            .message = fault.message,
                            .labels = {{fault.span}},
                            .failure = "the need goes unchecked"});
}

} // namespace invalid_need
} // namespace

extern const Rule invalid_need_rule{
    {"invalid-need", "A declared need names no resource, or cannot hold", invalid_need::page},
    invalid_need::check};

} // namespace ocfkit::lint
