#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace hazardous_setting {

constexpr std::string_view page = R"(
The agent's profile has a caution for this mix of parameters. This is a warning. The best known is a
bind mount whose stop can kill bystanders: when the mount is busy, the Filesystem agent signals every
process that uses the file system its source lies on.

Wrong:

    Filesystem with options="bind"

Right:

    Filesystem with options="bind" force_unmount="safe"
)";

void check(const Model& model, Findings& findings) {
    for (const auto id : model.structure.leaves())
        for (const auto& variant : model.instances.variants(id))
            for (const auto* caution : variant.instance.cautions) {
                const auto& resource = model.structure[id];
                findings.push_back({.severity = Severity::warning,
                                    .resources = {resource.id},
                                    .message = resource.id + ": " + caution->text,
                                    .labels = {{resource.span}}});
            }
}

} // namespace hazardous_setting
} // namespace

extern const Rule hazardous_setting_rule{
    {"hazardous-setting", "An agent's profile warns of these parameters", hazardous_setting::page},
    hazardous_setting::check};

} // namespace ocfkit::lint
