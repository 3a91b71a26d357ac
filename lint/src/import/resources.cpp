// A primitive's agent and parameters.
#include "translation.hpp"

#include <ocfkit/schema/ocf.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::lint::importing {
namespace {

/// Empty if ocf-ha has no way to run it.
std::string usable_agent(const std::string& agent, Table& resource) {
    const auto colon = agent.find(':');
    const auto standard = agent.substr(0, colon);
    const auto type = agent.substr(colon + 1);
    if (standard == "ocf") {
        const auto provider = type.substr(0, type.find(':'));
        const bool is_sound =
            provider != type && is_key(provider) && is_key(type.substr(provider.size() + 1));
        return is_sound && agent != "ocf:pacemaker:remote" ? agent : "";
    }
    auto unit = "systemd:" + type.substr(type.rfind('/') + 1);
    if (!is_one_of(standard, "systemd lsb service") || !schema::AgentName::parse_with_units(unit))
        return "";
    if (standard != "systemd")
        resource.lose(
            {},
            fmt::format(
                "{} as an init script: ocf-ha runs its unit, and sees it running only if systemd started it",
                agent));
    return unit;
}

void carry_parameters(const Translation& work, const std::vector<Setting>& settings, ResourceTable& resource,
                      ServiceTable& service) {
    const auto* agent = work.model.instances.agent(resource.origin);
    const auto& id = work.structure[resource.origin].id;
    const auto owner = work.is_pacemaker && is_key(id) ? id : service.name + "." + Names().take(id);
    Values parameters;
    Values secrets;
    for (const auto& setting : settings) {
        const bool is_password = agent != nullptr && agent->is_secret(setting.name) && !setting.value.empty();
        const bool is_secret =
            is_key(setting.name) && (is_password || holds_secret(setting) || setting.value == "lrm://");
        const bool shapes_stack = agent != nullptr && agent->profile.parameter(setting.name) != nullptr;
        if (parameters.size() + secrets.size() == config::most_settings_in_one_place) {
            service.hold(setting.span, fmt::format("parameters of {} past the limit of {}", id,
                                                   config::most_settings_in_one_place));
            break;
        }
        if (is_secret && shapes_stack && !is_password) {
            parameters.emplace_back(setting.name, without_passwords(setting.value));
            service.hold(
                setting.span,
                fmt::format("the password in '{}' of {}, which cannot be a secret since it tells what "
                            "the resource is or needs",
                            setting.name, id));
        } else if (is_secret) {
            secrets.emplace_back(setting.name, secret_file(setting, owner, resource));
        } else if (can_write(setting, "a parameter", resource)) {
            parameters.emplace_back(setting.name, setting.value);
            if (setting.is_unknown)
                service.hold(setting.span, fmt::format("the value of '{}' of {}, which only a run could tell",
                                                       setting.name, id));
        } else {
            service.is_held = true;
        }
    }
    resource.set_values("params", std::move(parameters));
    resource.set_values("secrets", std::move(secrets));
}

/// In the order in which they are written.
std::vector<Setting> parameters_of(const Translation& work, ResourceId id, ServiceTable& service) {
    const auto& variants = work.model.instances.variants(id);
    if (variants.size() > 1 || variants.front().doubt)
        for (const auto* set : work.structure.parameter_sets(id))
            if (set->rule)
                service.hold(
                    set->rule->span,
                    fmt::format("parameters of {} that a rule chooses: ocf-ha gives all nodes the same",
                                work.structure[id].id));
    std::vector<Setting> settings;
    for (const auto* setting : variants.back().parameters)
        settings.push_back(*setting);
    std::ranges::stable_sort(settings, {}, [](const Setting& setting) { return setting.span.offset; });
    return settings;
}

} // namespace

std::optional<ResourceTable> carry_resource(Translation& work, ResourceId id, ServiceTable& service) {
    const auto& original = work.structure[id];
    if (work.structure.is_fence_device(id)) {
        service.lose(original.span,
                     fmt::format("that the fence device {} is a member of a group", original.id));
        return std::nullopt;
    }
    ResourceTable resource{{.span = original.span}, id};
    auto agent = work.structure.agent_of(id);
    auto parameters = parameters_of(work, id, service);
    if (work.cluster.has_service_trees)
        replace_rgmanager_agent(agent, parameters, resource, service);
    const auto usable = usable_agent(agent, resource);
    if (usable.empty()) {
        service.hold(original.span,
                     fmt::format("{} ({}): ocf-ha runs only OCF agents and systemd units, on full members",
                                 original.id, agent));
        return std::nullopt;
    }
    resource.set_text("agent", usable);
    if (!usable.starts_with("ocf:"))
        return resource; // no parameter reaches a unit
    if (work.is_pacemaker && is_key(original.id))
        resource.set_text("instance", original.id);
    else if (work.is_pacemaker)
        resource.lose({}, fmt::format("the instance name '{}', which ocf-ha does not allow", original.id));
    carry_parameters(work, parameters, resource, service);
    return resource;
}

} // namespace ocfkit::lint::importing
