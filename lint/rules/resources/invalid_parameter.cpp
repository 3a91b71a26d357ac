#include "rule.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/schema/ocf.hpp>

namespace ocfkit::lint {
namespace {
namespace invalid_parameter {

using profiles::ValueType;

constexpr std::string_view page = R"(
A parameter's value is not of the type that the agent's metadata or profile gives it, an
operation's time-out or interval is not a duration, or a constraint's score, kind or flag is not one.
Profiles know more than metadata does: that `ip` is a bare address, for one.

It is a warning for a truth value such as `Yes`, which the agents' shell library reads as false, and
for a duration given where the metadata says integer.

In ocf-ha's format it is also an error to list a parameter in `secrets` if the profile needs its value.

Wrong:

    ip="192.0.2.10/24"

Right:

    ip="192.0.2.10" cidr_netmask="24"
)";

void check_parameter(const Model& model, ResourceId id, const profiles::Agent& agent,
                     const config::Setting& setting, Findings& findings) {
    const auto add = [&](Severity severity, const std::string& fault) {
        const auto& name = model.structure[id].id;
        auto label = model.instances.label(id, setting, "");
        const auto value = label.secret ? std::string(secret_mask) : mask_embedded_start(setting.value, 200);
        findings.push_back({.severity = severity,
                            .resources = {name},
                            .message = fmt::format("{}: {} is '{}', {}", name, setting.name, value, fault),
                            .labels = {std::move(label)}});
    };
    const auto type = agent.type_of(setting.name);
    if (const auto fault = agent.value_fault(setting.name, setting.value)) {
        const bool by_metadata_alone = agent.profile.parameter(setting.name) == nullptr;
        add(error_if(!(type == ValueType::integer && by_metadata_alone && parse_duration(setting.value))),
            "and " + *fault);
    } else if (type == ValueType::boolean && config::parse_boolean(setting.value) == true &&
               !schema::is_true_for_agents(setting.value)) {
        add(Severity::warning, "which shell agents read as false; write 'true'");
    }
}

void check_secrets(const Model& model, ResourceId id, Findings& findings) {
    const auto& resource = model.structure[id];
    const auto* agent = model.instances.agent(id);
    for (const auto& secret : resource.secrets)
        if (agent != nullptr && agent->profile.parameter(secret.name) != nullptr &&
            !agent->is_secret(secret.name))
            findings.push_back(
                {.resources = {resource.id},
                 .message = fmt::format("{}: '{}' cannot be a secret", resource.id, secret.name),
                 .labels = {{secret.span}},
                 .why = "the agent's profile tells from this value what the resource is, provides or needs",
                 .failure = "its locks and its order follow from the default, and not from the file's value",
                 .advice = "give it in 'params'"});
}

void check(const Model& model, Findings& findings) {
    report_parse_issues(model, config::ParseIssue::Kind::value, findings);
    for (const auto id : model.structure.leaves())
        check_secrets(model, id, findings);
    for (const auto id : model.structure.leaves())
        if (const auto* agent = model.instances.agent(id))
            for (const auto& variant : model.instances.variants(id))
                for (const auto* setting : variant.parameters)
                    if (!setting->is_unknown)
                        check_parameter(model, id, *agent, *setting, findings);
    for (const auto& resource : model.structure.cluster.resources)
        for (const auto& operation : resource.operations)
            for (const auto& option : operation.options)
                if (is_one_of(option.name, "timeout interval start-delay") && !option.is_unknown &&
                    !parse_duration(option.value))
                    findings.push_back({.resources = {resource.id},
                                        .message = fmt::format(
                                            "{}: the {} of {} is '{}', and must be a duration such as 30s",
                                            resource.id, option.name, operation.name, option.value),
                                        .labels = {{option.span, "", option.value_span}}});
}

} // namespace invalid_parameter
} // namespace

extern const Rule invalid_parameter_rule{
    {"invalid-parameter", "A value is not of its type", invalid_parameter::page}, invalid_parameter::check};

} // namespace ocfkit::lint
