#include "monitors.hpp"
#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace unmonitored_role {

constexpr std::string_view page = R"(
A monitor runs only in the role that it names, and one that names none runs only on the unpromoted
copies. So a promotable clone needs two, at different intervals. With one, either the primary can die
unnoticed, or a standby is found broken only when it is needed. This is a warning.

Wrong:

    op monitor interval=30s

Right:

    op monitor interval=29s role=Promoted op monitor interval=31s role=Unpromoted
)";

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    if (!model.semantics().has_cib())
        return;
    for (const auto id : structure.leaves()) {
        const auto* agent = model.instances.agent(id);
        if (!structure.is_promotable(id) || agent == nullptr ||
            (agent->metadata && !agent->metadata->offers("promote")))
            continue;
        const Monitors monitors(model, id);
        const auto promoted = model.instances.copies(id, true);
        const bool lacks_promoted = !monitors.promoted && promoted > 0;
        const bool lacks_unpromoted = !monitors.unpromoted && promoted < model.instances.copies(id);
        if (!monitors.any() || (!lacks_promoted && !lacks_unpromoted))
            continue;
        const auto& resource = structure[id];
        const std::string_view roles = !lacks_unpromoted ? "Promoted"
                                       : lacks_promoted  ? "Promoted or the Unpromoted"
                                                         : "Unpromoted";
        findings.push_back(
            {.severity = Severity::warning,
             .resources = {resource.id, structure[structure.outermost(id)].id},
             .message = fmt::format("{} has no monitor for the {} role", resource.id, roles),
             .labels = {{resource.span}},
             .why = lacks_promoted ? "only a monitor with role=Promoted runs on the promoted copy" : "",
             .failure = lacks_promoted ? "a failure of the primary is never noticed"
                                       : "a standby that has failed is found only when it is promoted",
             .advice = "give each role a monitor, at an interval of its own"});
    }
}

} // namespace unmonitored_role
} // namespace

extern const Rule unmonitored_role_rule{
    {"unmonitored-role", "One role of a promotable clone has no monitor", unmonitored_role::page},
    unmonitored_role::check};

} // namespace ocfkit::lint
