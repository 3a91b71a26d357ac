#include "deployed_resource.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {

/// The older `reload` is not used: its agents do not say which parameters it takes up.
constexpr std::string_view reload_action = "reload-agent";

/// Whether the parameter says what the instance is, provides or needs.
bool shapes_stack(const profiles::Instance& instance, std::string_view name) {
    const auto is_from_it = [&](const profiles::Item& item) { return item.parameter == name; };
    const auto is_made_of_it = [&](const profiles::Key& key) {
        return key.declared != nullptr && std::ranges::any_of(key.parts, is_from_it);
    };
    return std::ranges::any_of(instance.keys, is_made_of_it) ||
           std::ranges::any_of(instance.provisions, is_from_it, &profiles::Provision::value) ||
           std::ranges::any_of(instance.needs, is_from_it, &profiles::Need::value);
}

/// No name or value holds a NUL, so different parameters give different texts.
template <class Counts>
std::string digest_of(const DeployedResource& resource, Counts counts) {
    auto text = resource.agent;
    for (const auto& [name, value] : resource.parameters)
        if (counts(name))
            text.append(1, '\0').append(name).append(1, '\0').append(value);
    for (const auto& [name, file] : resource.secrets)
        if (counts(name))
            text.append(1, '\0').append("file of ").append(name).append(1, '\0').append(file);
    if (!resource.instance.empty())
        text.append(1, '\0').append("known as").append(1, '\0').append(resource.instance);
    return digest(text);
}

std::vector<std::string> identity_keys_of(const config::Membership& names, const profiles::Agent& agent,
                                          const profiles::Instance& instance) {
    std::vector<std::string> identity_keys{digest("id " + names.full_name),
                                           digest("id " + names.instance_name())};
    for (const auto& key : instance.keys)
        // As in the duplicate rule, nothing can be said of an unknown agent, or of missing values.
        if (key.declared != nullptr ||
            (agent.metadata && agent.profile.identities.empty() && !key.parts.empty()))
            identity_keys.push_back(digest("key " + profiles::key_text(key) + '\0' + key.qualifier));
    std::ranges::sort(identity_keys);
    identity_keys.erase(std::ranges::unique(identity_keys).begin(), identity_keys.end());
    return identity_keys;
}

ByName<Milliseconds> timeouts_of(const Resource& resource, const profiles::Agent& agent) {
    ByName<Milliseconds> timeouts;
    if (agent.metadata)
        for (const auto& action : agent.metadata->actions)
            if (const auto advised = agent.metadata->advised_timeout(action.name);
                advised && advised->count() > 0)
                timeouts[action.name] = *advised;
    for (const auto& operation : resource.operations)
        if (const auto written = parse_duration(operation.options.front().value))
            timeouts[operation.name] = *written;
    return timeouts;
}

std::shared_ptr<const SyncTest> sync_test_of(const profiles::Instance& instance) {
    if (!instance.sync_test)
        return nullptr;
    const ByName<std::optional<SyncVerdict>> verdicts{{"", std::nullopt},
                                                      {"in-sync", SyncVerdict::in_sync},
                                                      {"unknown", SyncVerdict::unknown},
                                                      {"ahead", SyncVerdict::ahead},
                                                      {"behind", SyncVerdict::behind}};
    SyncTest test{.name = instance.sync_test->name,
                  .is_one_sided = instance.sync_test->declared->is_one_sided,
                  .elects = instance.sync_test->declared->elects};
    for (const auto& command : instance.sync_test->commands)
        test.commands.push_back({command.words, command.may_fail});
    for (const auto& rule : instance.sync_test->declared->rules)
        test.rules.push_back(
            {verdicts.at(rule.verdict), rule.reason, rule.remedy, rule.lines, rule.no_lines});
    return std::make_shared<const SyncTest>(std::move(test));
}

} // namespace

DeployedResource deploy_resource(const Model& model, const Services& services, ResourceId id) {
    const auto& membership = services.file.memberships[id];
    const auto& agent = *model.instances.agent(id);
    const auto& variant = model.instances.variants(id).front();
    const bool reloads = agent.metadata && agent.metadata->offers(reload_action);
    DeployedResource resource{.id = membership.full_name,
                              .service = services.file.service_of(id).name,
                              .agent = model.structure[id].agent,
                              .meta = services.meta(id),
                              .timeouts = timeouts_of(model.structure[id], agent),
                              .monitor_interval = membership.monitor_interval,
                              .reload_action = std::string(reloads ? reload_action : ""),
                              .identity_keys = identity_keys_of(membership, agent, variant.instance),
                              .is_promotable = services.is_promotable(id),
                              .wants_notifications = services.wants_notifications(id),
                              .sync_test = sync_test_of(variant.instance),
                              .on_fail = membership.on_fail,
                              .tolerated_failures = membership.tolerated_failures,
                              .check_level = membership.check_level,
                              .instance = membership.instance ? membership.instance->id : ""};
    for (const auto& secret : model.structure[id].secrets)
        resource.secrets.emplace(secret.name, secret.value);
    for (const auto* setting : variant.parameters)
        resource.parameters.emplace(setting->name, setting->value);
    resource.digest = digest_of(resource, [](const std::string&) { return true; });
    resource.restart_digest = digest_of(resource, [&](const std::string& name) {
        const auto* parameter = reloads ? agent.metadata->parameter(name) : nullptr;
        return parameter == nullptr || !parameter->reloadable || shapes_stack(variant.instance, name);
    });
    return resource;
}

} // namespace ocfkit::lint
