#include "rule.hpp"
#include "shared_finding.hpp"

namespace ocfkit::lint {
namespace {
namespace invalid_clone {

constexpr std::string_view page = R"(
Pacemaker reports these as errors in the configuration:

- An anonymous clone has `clone-node-max` above 1. Only copies with `globally-unique=true` can share a
  node. Pacemaker 3 implies that if it is not set, so this is a warning if the version is not known.
- A clone has nothing in it.

These are warnings, since Pacemaker goes on without the setting or the group:

- `globally-unique=true` on a clone of a systemd unit or an init script, which cannot tell its copies apart
- a group with no members

Wrong:

    clone c db meta clone-node-max=2

Right:

    clone c db meta clone-node-max=1
)";

void check_copies(const Structure& structure, ResourceId id, Findings& findings) {
    const auto unique = structure.flag(id, "globally-unique", false);
    const auto* stated = structure.meta(id, "globally-unique").ruled;
    const auto& name = structure[id].id;
    for (const auto leaf : structure.leaves(id))
        if (const std::string_view agent = structure.agent_of(leaf);
            unique == Truth::yes &&
            is_one_of(agent.substr(0, agent.find(':')), "systemd lsb service upstart")) {
            findings.push_back(
                {.severity = Severity::warning,
                 .resources = {name, structure[leaf].id},
                 .message = fmt::format("{} cannot be globally-unique, since it holds {}", name, agent),
                 .labels = {label_of(*stated)},
                 .failure = "Pacemaker makes it an anonymous clone, with one copy on each node"});
            return;
        }
    const auto& version = structure.pacemaker;
    if (unique != Truth::no || structure.number(id, "clone-node-max") <= 1 ||
        (stated == nullptr && version && (*version)[0] >= 3))
        return;
    Finding finding{.severity = error_if(stated != nullptr || version),
                    .resources = {name},
                    .message = fmt::format("{} is an anonymous clone, so its clone-node-max must be 1", name),
                    .labels = {label_of(*structure.meta(id, "clone-node-max").plain)},
                    .failure = "Pacemaker reports an error, and runs one copy on each node",
                    .advice =
                        "set clone-node-max=1, or globally-unique=true if the agent tells its copies apart"};
    if (stated == nullptr)
        finding.why = fmt::format("that holds for {}; Pacemaker 3 would imply globally-unique=true",
                                  version ? pacemaker_named(*version) : "Pacemaker 2");
    findings.push_back(std::move(finding));
}

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    if (!model.semantics().has_cib())
        return;
    // What the reader passed over may be the missing member, and has its own finding.
    const bool is_whole = structure.cluster.parse_issues.empty();
    for (ResourceId id = 0; id < structure.size(); ++id) {
        const auto& resource = structure[id];
        const bool is_clone = resource.kind == Resource::Kind::clone;
        if (is_clone)
            check_copies(structure, id, findings);
        if (is_whole && resource.children.empty() && (is_clone || resource.kind == Resource::Kind::group))
            findings.push_back({.severity = error_if(is_clone),
                                .resources = {resource.id},
                                .message = resource.id + " holds no resource",
                                .labels = {{resource.span}},
                                .failure = "Pacemaker refuses the configuration, or ignores it"});
    }
}

} // namespace invalid_clone
} // namespace

extern const Rule invalid_clone_rule{
    {"invalid-clone", "Pacemaker cannot make a clone or group as it is written", invalid_clone::page},
    invalid_clone::check};

} // namespace ocfkit::lint
