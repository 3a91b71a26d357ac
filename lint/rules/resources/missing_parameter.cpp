#include "rule.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace missing_parameter {

constexpr std::string_view page = R"(
The agent's metadata marks a parameter as required, and neither the resource, its template, its parent
nor a set that it refers to gives a value. The agent then fails its probe with a fatal error, and the
resource starts nowhere.

It is a warning if the agent has a default for it, or if that depends on a rule that only the running
cluster can evaluate.

Wrong:

    exportfs with directory="/srv/iso" fsid="1"

Right:

    exportfs with directory="/srv/iso" fsid="1" clientspec="192.0.2.0/24"
)";

/// A variable may hold whole settings.
bool has_unknown_name(const Variant& variant) {
    return std::ranges::any_of(variant.parameters, [](const config::Setting* setting) {
        return setting->is_unknown && config::holds_unknown(setting->name);
    });
}

void check(const Model& model, Findings& findings) {
    report_parse_issues(model, config::ParseIssue::Kind::missing, findings);
    for (const auto id : model.structure.leaves()) {
        const auto* agent = model.instances.agent(id);
        if (agent == nullptr || !agent->metadata)
            continue;
        const auto& resource = model.structure[id];
        const auto& variants = model.instances.variants(id);
        for (const auto& parameter : agent->metadata->parameters) {
            if (!parameter.required || !agent->is_required(parameter) ||
                config::find_setting(resource.secrets, parameter.name) != nullptr)
                continue;
            const auto lacks = [&](const Variant& variant) {
                const auto* setting = variant.parameter(parameter.name);
                return setting == nullptr ? !has_unknown_name(variant)
                                          : setting->value.empty() && !setting->is_unknown;
            };
            const auto lacks_where_it_runs = [&](const Variant& variant) {
                return lacks(variant) && !(variant.nodes & model.sure.placement.nodes({id})).empty();
            };
            const bool everywhere = std::ranges::all_of(variants, lacks);
            if (!everywhere && std::ranges::none_of(variants, lacks_where_it_runs))
                continue;
            const bool surely = everywhere || std::ranges::any_of(variants, [&](const Variant& variant) {
                                    return !variant.doubt && lacks_where_it_runs(variant);
                                });
            const bool has_default = !parameter.default_value.empty();
            findings.push_back(
                {.severity = error_if(surely && !has_default),
                 .resources = {resource.id},
                 .message = fmt::format("{} lacks the required parameter '{}'{}", resource.id, parameter.name,
                                        everywhere ? "" : " where no rule sets it"),
                 .labels = {{resource.span}},
                 .failure = has_default ? "the agent falls back on its default"
                                        : "the agent fails, and the resource cannot start",
                 .advice = fmt::format("set it; 'ocf-run describe {}' says what it means", agent->name)});
        }
    }
}

} // namespace missing_parameter
} // namespace

extern const Rule missing_parameter_rule{
    {"missing-parameter", "A required parameter has no value", missing_parameter::page},
    missing_parameter::check};

} // namespace ocfkit::lint
