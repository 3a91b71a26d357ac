#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace unsafe_clone {

constexpr std::string_view page = R"(
A clone runs a resource on several nodes at once, and Pacemaker does not ask whether that is safe. It
is not for a file system such as ext4 or XFS, an exclusive volume group, a ZFS pool or a guest. Nor is
it for a database whose copies would all keep their data in one place on shared storage. At best the
agent refuses to start; at worst two nodes write to one disk.

Wrong:

    <clone id="c"> Filesystem with fstype="xfs" </clone>

Right: take the resource out of the clone, or use a cluster file system such as GFS2.
)";

Finding unsafe(const Model& model, ResourceId id, ResourceId clone, const Variant& variant) {
    const auto& structure = model.structure;
    return {.severity = error_if(!variant.doubt),
            .resources = {structure[id].id},
            .message = fmt::format("{} must not be cloned", structure[id].id),
            .labels = {{structure[id].span, "this must run once"},
                       {structure[clone].span, "this runs it on several nodes"}},
            .advice = fmt::format("take {} out of {}", structure[id].id, structure[clone].id)};
}

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    for (const auto id : structure.leaves()) {
        const auto clone = structure.clone_of(id);
        if (!clone)
            continue;
        const bool several = model.instances.copies(id) > 1 && model.sure.placement.is_spread({id});
        for (const auto& variant : model.instances.variants(id))
            for (const auto* limit : variant.instance.clone_limits)
                if (limit->refused || several) {
                    auto& finding = findings.emplace_back(unsafe(model, id, *clone, variant));
                    finding.why = limit->reason;
                    finding.failure = limit->refused
                                          ? "the agent refuses to start it on any node"
                                          : "nothing stops it from starting on several nodes at once";
                }
    }
    for (const auto& stacking : model.on_shared_storage) {
        const auto& [id, variant, need] = stacking.upper;
        const auto clone = structure.clone_of(id);
        // Rules may give each node a place of its own.
        if (!clone || !model.sure.placement.is_spread({id}) || variant->nodes.size() < 2 ||
            !model.sure.placement.is_spread({stacking.lower.id}))
            continue;
        auto& finding = findings.emplace_back(unsafe(model, id, *clone, *variant));
        finding.why = fmt::format("each copy needs its own {}, and {} is the same storage on every node",
                                  model.instances.shown(id, need->value), structure[stacking.lower.id].id);
        finding.failure = "the copies overwrite each other's files";
        finding.advice += ", or give it a place on each node's own disk";
    }
}

} // namespace unsafe_clone
} // namespace

extern const Rule unsafe_clone_rule{
    {"unsafe-clone", "A resource that must run once is cloned", unsafe_clone::page}, unsafe_clone::check};

} // namespace ocfkit::lint
