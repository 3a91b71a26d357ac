#include "rule.hpp"
#include "semantics/pacemaker/steps.hpp"
#include "shared_finding.hpp"

#include <algorithm>
#include <set>

namespace ocfkit::lint {
namespace {
namespace not_interleaved {

constexpr std::string_view page = R"(
A mandatory order between two clones ties each copy of the second to all copies of the first, unless the
second has `interleave=true`. When one node's copy restarts, or a node leaves, the second clone then
stops on every node, and so does all that rests on it.

This is a warning, given once for all such clones. It is not given where the whole clone seems to be
meant: for an order on a single promotion, with `clone-min` or `require-all=false`, or if the second
clone runs on nodes where the first does not.

Wrong:

    clone agent-clone agent
    order o Mandatory: switch-clone agent-clone

Right:

    clone agent-clone agent meta interleave=true
)";

/// Of a large set, only this many members are looked at.
constexpr std::size_t most_compared = 100;

bool is_plain_clone(const Structure& structure, ResourceId id) {
    return structure[id].kind == Resource::Kind::clone && !structure.leaves(id).empty();
}

bool could_pair(const Model& model, ResourceId first, bool promoted, ResourceId then) {
    const auto& structure = model.structure;
    if (first == then || !is_plain_clone(structure, first) || model.instances.copies(first, promoted) < 2 ||
        structure.number(first, "clone-min") > 0)
        return false;
    const auto& placement = model.sure.placement;
    return (placement.nodes({structure.leaves(then).front()}) -
            placement.nodes({structure.leaves(first).back()}))
        .empty();
}

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    const auto is_suspect = [&](ResourceId id) {
        return is_plain_clone(structure, id) && structure.flag(id, "interleave", false) == Truth::no &&
               model.instances.copies(id) > 1;
    };
    if (!model.semantics().has_cib())
        return;
    std::set<ResourceId> suspects;
    for (ResourceId id = 0; id < structure.size(); ++id)
        if (is_suspect(id))
            suspects.insert(id);
    SharedFinding finding;
    for (std::size_t at = 0; at < structure.orders.size() && !suspects.empty(); ++at) {
        const auto& order = structure.cluster.orders[at];
        for (const auto& step : mandatory_steps(structure, order, structure.orders[at])) {
            if (!step.waits_for_all || step.first_action > config::Action::promote ||
                step.then_action > config::Action::promote)
                continue;
            const bool promoted = step.first_action == config::Action::promote;
            for (const auto then : step.then)
                if (suspects.contains(then) &&
                    std::ranges::any_of(
                        step.first.first(std::min(step.first.size(), most_compared)),
                        [&](ResourceId first) { return could_pair(model, first, promoted, then); })) {
                    suspects.erase(then);
                    finding.add(structure[then], {structure[then].span});
                    finding.show({order.span});
                }
        }
    }
    if (finding.resources.empty())
        return;
    finding.sort();
    finding.message = finding.subject("is", "are") + " ordered after another clone, and not interleaved";
    finding.failure = "a restart on one node restarts the later clone on every node";
    finding.advice = "set interleave=true among the later clone's meta-attributes";
    findings.push_back(std::move(finding));
}

} // namespace not_interleaved
} // namespace

extern const Rule not_interleaved_rule{
    {"not-interleaved", "A clone waits for every copy of another", not_interleaved::page},
    not_interleaved::check};

} // namespace ocfkit::lint
