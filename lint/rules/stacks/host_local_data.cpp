#include "rule.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace host_local_data {

constexpr std::string_view page = R"(
A resource can fail over, but no managed resource provides the place where it keeps its data. After a
move it works on whatever the other node has there: old data, or none. This is a warning, because the
storage may be mounted outside the cluster. Clones are not reported, since replicated databases keep
local data on purpose; nor are read-only bind mounts, or those whose `fstype` says that all nodes share
their source.

Wrong:

    mysql with datadir="/var/lib/mysql", and no Filesystem resource above that

Right: put the data on storage that the cluster manages, or confine the resource to one node.

In ocf-ha's format it is an error, unless strict rules leave the service one node, or it says
`host_data_may_differ = true`.

In Kubernetes it is an error: the Piraeus HA controller never fails over a pod that has, beside its
LINSTOR claim, a `hostPath` or other storage that it cannot vouch for, even one that is mounted
read-only. Nor does it move a pod without an owner. It is a warning where the manifests do not show
whether a claim is LINSTOR's.
)";

bool holds_no_data(const std::string& path) {
    return profiles::path_contains("/dev", path) || profiles::path_contains("/proc", path) ||
           profiles::path_contains("/sys", path) || profiles::path_contains("/run", path);
}

bool shares_its_data(const Variant& variant) {
    return std::ranges::any_of(variant.instance.provisions, [](const profiles::Provision& provision) {
        return provision.declared->shared;
    });
}

void check(const Model& model, Findings& findings) {
    for (const auto& manager : model.managers)
        manager->report_host_data(findings);
    for (const auto& demand : model.unprovided) {
        const auto& [id, variant, need] = demand;
        if (!need->declared->data || model.structure.clone_of(id) ||
            model.sure.placement.nodes({id}).size() < 2 || holds_no_data(need->value.text) ||
            model.semantics().may_keep_host_data(id) || shares_its_data(*variant))
            continue;
        const auto& name = model.structure[id].id;
        Finding finding{.severity = Severity::warning,
                        .resources = {name},
                        .message = fmt::format("{} can move, but no managed resource provides {}", name,
                                               model.instances.shown(id, need->value)),
                        .labels = {model.instances.label(id, *variant, need->value, "its data")},
                        .failure = "after a fail-over it finds old data there, or none"};
        model.semantics().advise_host_data(demand, finding);
        findings.push_back(std::move(finding));
    }
}

} // namespace host_local_data
} // namespace

extern const Rule host_local_data_rule{
    {"host-local-data", "A resource that can move keeps its data on one host", host_local_data::page},
    host_local_data::check};

} // namespace ocfkit::lint
