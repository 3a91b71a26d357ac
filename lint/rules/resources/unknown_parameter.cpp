#include "rule.hpp"

#include <ocfkit/base/suggest.hpp>
#include <ocfkit/config/options.hpp>
#include <ocfkit/profiles/fence_catalogue.hpp>
#include <ocfkit/schema/ocf.hpp>

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace unknown_parameter {

using config::Setting;

constexpr std::string_view page = R"(
Pacemaker passes any parameter on, and the agent ignores those that it does not know. So a misspelt
`option="ro"` silently mounts for writing, and a misspelt `timout` leaves the default time-out.

It is an error if the name is a near miss of a known one that is not set, or if one of the agent's
parameters is given only to an operation, where the other actions do not get it. Any other unknown
name is a warning, since agents differ by version. So is a near miss of a meta-attribute, or of an
operation's name. A fence device's parameters are those of its agent, and Pacemaker's own, which begin
with `pcmk_`.

Wrong:

    Filesystem with option="ro"

Right:

    Filesystem with options="ro"
)";

std::vector<std::string> listed(std::string_view words) {
    const auto pieces = split(words);
    return {pieces.begin(), pieces.end()};
}

/// The value is masked: a name that we do not know may be a misspelt password's.
Finding about(const Resource& resource, const Setting& setting, Severity severity, const std::string& message,
              std::string failure) {
    return {.severity = severity,
            .resources = {resource.id},
            .message = resource.id + ": " + message,
            .labels = {{setting.span, "", setting.value_span, true}},
            .failure = std::move(failure)};
}

bool is_set(const Model& model, ResourceId id, std::string_view name) {
    return config::find_setting(model.structure[id].secrets, name) != nullptr ||
           std::ranges::any_of(model.instances.variants(id),
                               [&](const Variant& variant) { return variant.parameter(name) != nullptr; });
}

void check_parameter(const Model& model, ResourceId id, const profiles::Agent& agent, const Setting& setting,
                     Findings& findings) {
    if (agent.declares(setting.name) || schema::is_reserved_parameter(setting.name))
        return;
    const auto& resource = model.structure[id];
    const auto known = agent.parameter_names();
    const auto meant = near_miss(setting.name, known);
    if (!meant && model.semantics().is_misplaced_meta_attribute(setting.name))
        findings.push_back(about(resource, setting, Severity::warning,
                                 fmt::format("'{}' belongs among the meta-attributes", setting.name),
                                 "as a parameter it has no effect"));
    else
        findings.push_back(about(resource, setting, error_if(meant && !is_set(model, id, *meant)),
                                 fmt::format("{} has no parameter '{}'{}", agent.name, setting.name,
                                             did_you_mean(setting.name, known)),
                                 "the agent ignores it, and says nothing"));
}

void check_fence_parameter(const Model& model, ResourceId id, const Setting& setting, Findings& findings) {
    const auto& name = model.structure.agent_of(id);
    const auto* agent = profiles::find_fence_agent(name);
    if (config::find_option(config::fence_options(), setting.name) != nullptr ||
        schema::is_reserved_parameter(setting.name) || (agent != nullptr && agent->declares(setting.name)))
        return;
    auto known = config::names_of(config::fence_options());
    if (agent != nullptr)
        std::ranges::move(listed(agent->parameters), std::back_inserter(known));
    const auto meant = near_miss(setting.name, known);
    // cluster-glue's plugins do not list all of theirs, and Pacemaker has a fence_dummy of its own.
    const bool is_listed_in_full =
        agent != nullptr && agent->name.starts_with("fence_") && agent->name != "fence_dummy";
    const bool is_ours = lower(setting.name).starts_with("pcmk");
    const auto& resource = model.structure[id];
    if (!meant && model.semantics().is_misplaced_meta_attribute(setting.name))
        findings.push_back(about(resource, setting, Severity::warning,
                                 fmt::format("'{}' belongs among the meta-attributes", setting.name),
                                 "as a parameter it has no effect"));
    else if (is_ours || is_listed_in_full || (meant && agent != nullptr))
        findings.push_back(about(
            resource, setting, error_if(meant && !is_set(model, id, *meant)),
            fmt::format("{} has no parameter '{}'{}", name, setting.name, did_you_mean(setting.name, known)),
            "it is ignored, which may show only when a node has to be fenced"));
}

void check_operation_name(const Model& model, ResourceId id, const config::Operation& operation,
                          Findings& findings) {
    constexpr std::string_view actions =
        "monitor start stop promote demote notify reload reload-agent migrate_to migrate_from status";
    const auto* agent = model.instances.agent(id);
    if (is_one_of(operation.name, actions) || !model.semantics().has_cib() ||
        (agent != nullptr && agent->metadata && agent->metadata->offers(operation.name)))
        return;
    const auto& name = model.structure[id].id;
    if (const auto meant = near_miss(operation.name, listed(actions)))
        findings.push_back({.severity = Severity::warning,
                            .resources = {name},
                            .message = fmt::format("{}: there is no operation '{}'; did you mean '{}'?", name,
                                                   operation.name, *meant),
                            .labels = {{operation.span}},
                            .failure = fmt::format("{} does not get these options", *meant)});
}

void check_option(const Model& model, ResourceId id, const config::Operation& operation,
                  const Setting& option, Findings& findings) {
    if (config::find_option(config::operation_options(), option.name) != nullptr ||
        schema::is_reserved_parameter(option.name))
        return;
    const auto& resource = model.structure[id];
    if (const auto* agent = model.instances.agent(id); agent != nullptr && agent->declares(option.name)) {
        findings.push_back(about(resource, option, error_if(!is_set(model, id, option.name)),
                                 fmt::format("the agent's parameter '{}' is written as an option of {}",
                                             option.name, operation.name),
                                 "the other actions do not get this value"));
        return;
    }
    const auto known = config::names_of(config::operation_options());
    const auto meant = near_miss(option.name, known);
    findings.push_back(about(resource, option,
                             error_if(meant && config::find_setting(operation.options, *meant) == nullptr),
                             fmt::format("operation {} has no option '{}'{}", operation.name, option.name,
                                         did_you_mean(option.name, known)),
                             "Pacemaker ignores it, and keeps its default"));
}

/// What a resource and its template say. What a group hands down may be meant for another member.
void check_leaf(const Model& model, ResourceId id, const Resource& written, Findings& findings) {
    if (const auto* agent = model.instances.agent(id); agent != nullptr && agent->metadata) {
        for (const auto& set : written.parameters)
            for (const auto& setting : set.settings)
                check_parameter(model, id, *agent, setting, findings);
        for (const auto& secret : written.secrets)
            check_parameter(model, id, *agent, secret, findings);
    }
    if (model.structure.is_fence_device(id))
        for (const auto& set : written.parameters)
            for (const auto& setting : set.settings)
                check_fence_parameter(model, id, setting, findings);
    for (const auto& operation : written.operations) {
        check_operation_name(model, id, operation, findings);
        for (const auto* options : {&operation.options, &operation.parameters})
            for (const auto& option : *options)
                check_option(model, id, operation, option, findings);
    }
}

void check(const Model& model, Findings& findings) {
    report_parse_issues(model, config::ParseIssue::Kind::name, findings);
    const auto& structure = model.structure;
    for (const auto id : structure.leaves()) {
        check_leaf(model, id, structure[id], findings);
        if (const auto* source = structure.template_of(id))
            check_leaf(model, id, *source, findings);
    }
    const auto meta_attributes = model.semantics().meta_attribute_names();
    const auto known = listed(meta_attributes);
    for (const auto& resource : structure.cluster.resources)
        for (const auto& set : resource.meta)
            for (const auto& setting : set.settings)
                if (!is_one_of(setting.name, meta_attributes) && near_miss(setting.name, known))
                    findings.push_back(about(resource, setting, Severity::warning,
                                             fmt::format("there is no meta-attribute '{}'{}", setting.name,
                                                         did_you_mean(setting.name, known)),
                                             "Pacemaker ignores it, and keeps its default"));
}

} // namespace unknown_parameter
} // namespace

extern const Rule unknown_parameter_rule{{"unknown-parameter",
                                          "A parameter or operation option is misspelt, misplaced or unknown",
                                          unknown_parameter::page},
                                         unknown_parameter::check};

} // namespace ocfkit::lint
