#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace unit_dependency {

constexpr std::string_view page = R"(
The file of a systemd unit says that it needs a mount or another unit. A resource provides that, but
the configuration does not start the unit after it, on the same node. It is a warning if the unit only
wants it. It is an error too if two resources name one unit, one of them by an alias.

Nodes may have different unit files, so `ocf-ha` derives no order from them. The rule reads those of
the host on which it runs, or of the folders in `SYSTEMD_UNIT_PATH`. It warns if a unit has none there.

Wrong, if the unit has `RequiresMountsFor=/srv/data`, and the service `disk` mounts that:

    [service.web.resource.server]
    agent = "systemd:nginx"

Right: add `needs = ["disk"]` to `[service.web]`, or put both resources in one service.
)";

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    TextMap<ResourceId> users;
    for (const auto& [id, file] : model.instances.unit_files()) {
        const auto& resource = structure[id];
        if (!file) {
            findings.push_back(
                {.severity = Severity::warning,
                 .resources = {resource.id},
                 .message =
                     fmt::format("{}: this host has no usable file for {}", resource.id, resource.agent),
                 .labels = {{resource.span}},
                 .failure = "what it needs, and whether systemd starts it by itself, go unchecked",
                 .advice = "install or unmask the unit, or point SYSTEMD_UNIT_PATH at a copy"});
            continue;
        }
        const auto& first = structure[users.emplace(file->name, id).first->second];
        if (first.agent != resource.agent) // or else they are plain duplicates
            findings.push_back(
                {.resources = {resource.id, first.id},
                 .message = fmt::format("{} and {} are both the unit {}", resource.id, first.id, file->name),
                 .labels = {{resource.span}, {first.span}},
                 .failure = "a stop of one stops the other",
                 .advice = "remove one of them"});
    }
    model.semantics().report_unit_dependencies(findings);
}

} // namespace unit_dependency
} // namespace

extern const Rule unit_dependency_rule{{"unit-dependency",
                                        "A systemd unit needs what the configuration does not give it",
                                        unit_dependency::page},
                                       unit_dependency::check};

} // namespace ocfkit::lint
