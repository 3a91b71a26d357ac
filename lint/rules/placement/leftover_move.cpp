#include "moves.hpp"
#include "rule.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace leftover_move {

constexpr std::string_view page = R"(
`crm resource move`, `pcs resource ban` and `crm_resource --move` work by adding a location constraint,
whose id begins with `cli-ban-`, `cli-prefer-` or `cli-standby-`. It stays until someone clears it. A
ban keeps the resource off that node even when no other is left. A preference drags it back whenever
the node returns, whatever its stickiness.

This is a warning. It is also given for the ban that DRBD's fence handler sets while a peer is out of
date. A constraint with a lifetime is not reported.

Wrong:

    location cli-ban-web-on-alpha web role=Started -inf: alpha

Right: run `crm resource clear web`, or `pcs resource clear web`. If the constraint is meant to stay,
give it an id of your own.
)";

bool has_date(const config::Rule& rule) {
    return rule.kind == config::Rule::Kind::unknowable || std::ranges::any_of(rule.parts, has_date);
}

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    if (!model.semantics().has_cib())
        return;
    for (std::size_t at = 0; at < structure.locations.size(); ++at) {
        const auto& location = structure.cluster.locations[at];
        const auto expires = [](const config::Preference& one) { return one.rule && has_date(*one.rule); };
        if (!is_left_by_a_tool(location) || location.lifetime || location.preferences.empty() ||
            std::ranges::any_of(location.preferences, expires) || structure.locations[at].empty() ||
            structure.locations[at][0].empty())
            continue;
        const auto& name = structure[structure.locations[at][0][0]].id;
        const auto& preference = location.preferences.front();
        const auto node =
            preference.node.empty() || config::holds_unknown(preference.node) ? "a node" : preference.node;
        const bool bans = preference.score < 0;
        const bool is_manual = location.id.starts_with("cli-");
        findings.push_back(
            {.severity = Severity::warning,
             .resources = {name},
             .message = fmt::format("{}, left by {}, {} {} {} {}", location.id,
                                    is_manual ? "a manual move" : "DRBD's fence handler",
                                    bans ? "bans" : "ties", name, bans ? "from" : "to", node),
             .labels = {{location.span}},
             .failure = bans ? "it cannot fail over to that node"
                             : "it moves back whenever that node returns, which interrupts it again",
             .advice = is_manual
                           ? fmt::format("run 'crm_resource --clear --resource {}'", name)
                           : "let DRBD resync, which removes it; do not keep it in a saved configuration"});
    }
}

} // namespace leftover_move
} // namespace

extern const Rule leftover_move_rule{
    {"leftover-move", "A manual move has left a constraint behind", leftover_move::page},
    leftover_move::check};

} // namespace ocfkit::lint
