#include "drbd.hpp"
#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace unmanaged_drbd {

constexpr std::string_view page = R"(
A resource uses a DRBD device, and the cluster promotes other DRBD resources, but not that one. Most
often the minor is wrong. The start then fails, or DRBD 9 promotes the device by itself, and the service
runs on another service's data. This needs DRBD's own files, which say whose the device is.

Wrong:

    ocf:linbit:drbd with drbd_resource="web"
    Filesystem with device="/dev/drbd1", which mail.res defines

Right: name the device by its resource, as in `/dev/drbd/by-res/web/0`.
)";

void check(const Model& model, Findings& findings) {
    const auto& resources = model.structure.cluster.surroundings.drbd;
    if (resources.empty())
        return;
    const auto managers = drbd_managers(model);
    // A cluster that promotes none relies on DRBD's auto-promote.
    if (managers.empty())
        return;
    TextMap<Span> unmanaged;
    for (const auto& resource : resources)
        if (!managers.contains(resource.name))
            unmanaged.emplace(resource.name, resource.span);
    for (const auto& [id, variant, need] : model.unprovided)
        if (const auto found = unmanaged.find(drbd_resource_of(need->value.text)); found != unmanaged.end())
            findings.push_back(
                {.severity = Severity::warning,
                 .resources = {model.structure[id].id, found->first},
                 .message = fmt::format(
                     "{} uses a device of the DRBD resource {}, which the cluster does not promote",
                     model.structure[id].id, found->first),
                 .labels = {model.instances.label(id, *variant, need->value, "this device"),
                            {found->second, "belongs to this"}},
                 .failure = "its start fails, or it runs on other data than was meant",
                 .advice = fmt::format("correct the device, or let the cluster promote {}", found->first)});
}

} // namespace unmanaged_drbd
} // namespace

extern const Rule unmanaged_drbd_rule{{"unmanaged-drbd",
                                       "A resource uses a DRBD device that the cluster does not promote",
                                       unmanaged_drbd::page},
                                      unmanaged_drbd::check};

} // namespace ocfkit::lint
