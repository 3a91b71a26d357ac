#include "drbd.hpp"
#include "rule.hpp"

#include <algorithm>
#include <set>

namespace ocfkit::lint {
namespace {
namespace two_primaries {

constexpr std::string_view page = R"(
DRBD normally refuses a second primary, and so a second mount. With `allow-two-primaries`, or with
`promoted-max=2` in Pacemaker, that guard is gone. A file system such as ext4 or XFS is destroyed as
soon as two nodes mount it, whether by a slip or in a fail-over without fencing. A mount that is itself
cloned gets `unsafe-clone` instead.

Wrong:

    clone drbd-clone drbd meta promotable=true promoted-max=2
    Filesystem with device="/dev/drbd0" fstype="ext4"

Right: allow one primary, or use a cluster file system such as GFS2.

The rule also reports `promoted-max=2` for a resource whose own file does not allow two primaries.

In Kubernetes it reports a claim for a file system whose LINSTOR class has `allow-two-primaries`, or
which is `ReadWriteMany`. From version 1.10, the LINSTOR CSI driver can serve the latter through NFS. If
yours does, waive the finding, or give the class one of its `nfs` parameters. Block claims, which
virtual machines use for live migration, are not reported.
)";

constexpr const char* destroyed =
    "if two nodes mount it at once, nothing refuses the second, and it is destroyed";

/// What allows a DRBD resource two primaries.
struct Permission {
    std::optional<ResourceId> manager;
    std::vector<Label> labels;
};

bool is_ordinary_mount(const Variant& variant) {
    const auto* type = variant.parameter("fstype");
    return type != nullptr && !type->is_unknown && !variant.instance.clone_limits.empty() &&
           std::ranges::any_of(variant.instance.keys,
                               [](const auto& key) { return key.kind == "mount-point"; });
}

class Search {
public:
    Search(const Model& model, Findings& findings)
        : model_(model), structure_(model.structure), findings_(findings) {}

    void run() {
        const auto managers = drbd_managers(model_);
        for (const auto& [name, id] : managers)
            if (const auto clone = structure_.clone_of(id);
                clone && structure_.is_promotable(id) && model_.instances.copies(id, true) > 1) {
                const auto* most = structure_.meta(*clone, "promoted-max").plain;
                allowed_[name] = {id,
                                  {{most != nullptr && most->span ? most->span : structure_[*clone].span,
                                    "this promotes two copies"}}};
            }
        for (const auto& resource : structure_.cluster.surroundings.drbd)
            add(resource, managers);
        if (allowed_.empty())
            return;
        for (const auto& stacking : model_.stackings)
            if ((!stacking.one_of_several || stacking.placed == Truth::yes) &&
                stacking.upper.need->declared->kind == "path")
                uppers_.emplace(stacking.lower.id, &stacking);
        const auto groups = volume_groups();
        for (const auto& [name, permission] : allowed_) {
            if (!permission.manager)
                continue;
            climb(*permission.manager, name);
            for (const auto id : groups)
                if (model_.sure.placement.follows({id}, {*permission.manager, true}))
                    climb(id, name);
        }
        for (const auto& demand : model_.unprovided)
            if (const auto found = allowed_.find(drbd_resource_of(demand.need->value.text));
                found != allowed_.end())
                visit(demand, found->first);
    }

private:
    void add(const config::DrbdResource& resource, const TextMap<ResourceId>& managers) {
        const auto manager = managers.find(resource.name);
        if (resource.two_primaries.is_on) {
            auto& permission = allowed_[resource.name];
            permission.labels.push_back({resource.two_primaries.span, "this allows two primaries"});
            if (manager != managers.end())
                permission.manager = manager->second;
        } else if (const auto wish = allowed_.find(resource.name); wish != allowed_.end()) {
            const auto& id = structure_[manager->second].id;
            findings_.push_back(
                {.severity = Severity::warning,
                 .resources = {id},
                 .message = fmt::format("{} is to have two primaries, but the DRBD resource {} allows one",
                                        id, resource.name),
                 .labels = {wish->second.labels.front(), {resource.span, "this lacks allow-two-primaries"}},
                 .why = resource.has_common ? ""
                                            : "a common section could allow two, but none is among the files",
                 .failure = "the second promotion fails again and again",
                 .advice = "set promoted-max=1. Only under a cluster file system, set allow-two-primaries"});
            allowed_.erase(wish);
        }
    }

    /// Those without a lock manager. Their parameters do not name their disks, so only a colocation shows
    /// those.
    [[nodiscard]] std::set<ResourceId> volume_groups() const {
        std::set<ResourceId> groups;
        for (const auto& [id, stacking] : uppers_)
            if (!structure_.clone_of(id) && stacking->lower.provision->value.text.starts_with("/dev/"))
                groups.insert(id);
        for (const auto& stacking : model_.stackings)
            if (stacking.upper.need->declared->kind != "path" && structure_.clone_of(stacking.lower.id) &&
                !stacking.promoted)
                groups.erase(stacking.upper.id);
        return groups;
    }

    /// Through volume groups and the like. A clone among those is shared on purpose, and has its own locks.
    void climb(ResourceId start, const std::string& name) {
        for (std::vector next{start}; !next.empty();) {
            const auto [first, end] = uppers_.equal_range(next.back());
            next.pop_back();
            for (auto upper = first; upper != end; ++upper)
                if (visit(upper->second->upper, name))
                    next.push_back(upper->second->upper.id);
        }
    }

    /// True if what lies on it is still to be looked at.
    bool visit(const Demand& demand, const std::string& name) {
        if (structure_.clone_of(demand.id) || !seen_.insert(demand.id).second)
            return false;
        if (!is_ordinary_mount(*demand.variant))
            return std::ranges::none_of(demand.variant->instance.keys,
                                        [](const auto& key) { return key.kind == "mount-point"; });
        const auto& permission = allowed_.find(name)->second;
        const auto& type = *demand.variant->parameter("fstype");
        const auto& id = structure_[demand.id].id;
        Finding finding{
            .severity = Severity::warning,
            .resources = {id, permission.manager ? structure_[*permission.manager].id : name},
            .message = fmt::format("{} mounts {} from the DRBD resource {}, which may have two primaries", id,
                                   type.value, name),
            .labels = {model_.instances.label(demand.id, type, "this is for one node at a time")},
            .failure = destroyed,
            .advice = "allow one primary: promoted-max=1, and no allow-two-primaries"};
        finding.labels.insert(finding.labels.end(), permission.labels.begin(), permission.labels.end());
        findings_.push_back(std::move(finding));
        return false;
    }

    const Model& model_;
    const Structure& structure_;
    Findings& findings_;
    std::map<std::string, Permission, std::less<>> allowed_;
    std::multimap<ResourceId, const Stacking*> uppers_;
    std::set<ResourceId> seen_;
};

void check_claim(const config::VolumeClaim& claim, Findings& findings) {
    const auto& storage = claim.storage;
    const bool is_for_many = claim.access == config::VolumeClaim::Access::many_writers;
    if (!storage.is_linstor || claim.is_block || storage.suits_writers ||
        (!is_for_many && !storage.two_primaries))
        return;
    Finding finding{.severity = Severity::warning, .resources = {claim.name}, .labels = {{claim.span}}};
    for (const auto& user : claim.users)
        finding.resources.push_back(user.id);
    if (storage.two_primaries) {
        finding.message = fmt::format(
            "the claim {} is an ordinary file system, and its class allows two primaries", claim.name);
        finding.labels.push_back({storage.two_primaries, "this allows two primaries"});
        finding.failure = destroyed;
        finding.advice = "take allow-two-primaries out of the class, or use it only with volumeMode: Block";
    } else {
        finding.message =
            fmt::format("the claim {} asks LINSTOR for a ReadWriteMany file system", claim.name);
        finding.why = "only from version 1.10 can the LINSTOR CSI driver serve that, through NFS";
        finding.failure =
            "an earlier driver refuses the claim, or needs two primaries under a file system that "
            "two nodes destroy";
        finding.advice = "use ReadWriteOnce, or make sure of the driver's NFS service and waive this";
    }
    findings.push_back(std::move(finding));
}

void check(const Model& model, Findings& findings) {
    if (!model.structure.cluster.service_file) // invalid-role refuses a second primary there
        Search(model, findings).run();
    for (const auto& claim : model.structure.cluster.surroundings.claims)
        check_claim(claim, findings);
}

} // namespace two_primaries
} // namespace

extern const Rule two_primaries_rule{
    {"two-primaries", "An ordinary file system lies on DRBD with two primaries", two_primaries::page},
    two_primaries::check};

} // namespace ocfkit::lint
