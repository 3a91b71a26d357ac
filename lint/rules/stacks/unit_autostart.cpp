#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace unit_autostart {

constexpr std::string_view page = R"(
systemd would start a unit that `ocf-ha` manages: because the unit is enabled, because a socket, timer
or path unit of the same name is, or because it has `Restart=`. It then runs on a node that lacks its
storage, or fails again and again without being counted. This is a warning. It is about the host on
which the rule runs; each daemon logs the same about its own node.

Wrong:

    systemctl enable nginx

Right:

    systemctl disable nginx
)";

void check(const Model& model, Findings& findings) {
    for (const auto& [id, file] : model.instances.unit_files()) {
        if (!file)
            continue;
        const auto& resource = model.structure[id];
        for (const auto& hazard : file->hazards)
            findings.push_back({.severity = Severity::warning,
                                .resources = {resource.id},
                                .message = fmt::format("{}: {}", resource.id, hazard.fact),
                                .labels = {{resource.span}},
                                .failure = "the unit runs when and where ocf-ha has not started it",
                                .advice = hazard.remedy});
    }
}

} // namespace unit_autostart
} // namespace

extern const Rule unit_autostart_rule{
    {"unit-autostart", "systemd would start a managed unit by itself", unit_autostart::page},
    unit_autostart::check};

} // namespace ocfkit::lint
