#include "model/evidence.hpp"
#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace confined_clone {

constexpr std::string_view page = R"(
A colocation places its first resource by its second. If the first is a clone and the second runs once, every
copy on another node is stopped, so the clone has no copy ready where the second may move. Most often the
colocation was meant the other way round. This is a warning.

Wrong:

    colocation c inf: proxy-clone vip

Right:

    colocation c inf: vip proxy-clone
)";

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    if (!model.semantics().has_cib())
        return;
    std::unordered_set<ResourceId> warned;
    for (const auto& one : model.written().colocations) {
        const auto clone = one.dependent;
        if (structure[clone].kind != Resource::Kind::clone || one.dependent_role != config::Role::any ||
            one.score < config::infinity || structure.clone_of(one.primary) ||
            !one.constraint->node_attribute.empty() || model.instances.copies(clone) < 2 ||
            structure.number(clone, "clone-node-max").value_or(1) > 1 ||
            structure.leaves(one.primary).empty() || model.evidence().is_reported(clone) ||
            !warned.insert(clone).second)
            continue;
        const auto& name = structure[clone].id;
        const auto& other = structure[one.primary].id;
        findings.push_back(
            {.severity = Severity::warning,
             .resources = {name, other},
             .message = fmt::format("the clone {} follows {}, which runs once, and so has only one copy",
                                    name, other),
             .labels = {{one.constraint->span}},
             .failure = fmt::format("{} is stopped on every other node, and everywhere while {} cannot run",
                                    name, other),
             .advice = fmt::format("colocate {} with {} instead", other, name)});
    }
}

} // namespace confined_clone
} // namespace

extern const Rule confined_clone_rule{
    {"confined-clone", "A clone is colocated with a resource that runs once", confined_clone::page},
    confined_clone::check};

} // namespace ocfkit::lint
