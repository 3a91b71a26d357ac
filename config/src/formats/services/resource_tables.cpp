// [service.SERVICE.resource.NAME].
#include "tables.hpp"

#include <ocfkit/schema/ocf.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::services {
namespace {

using namespace std::chrono_literals;

constexpr Milliseconds longest_time = 24h;
constexpr int highest_check_level = 100;
constexpr std::string_view timed_actions =
    "start stop monitor promote demote notify reload-agent migrate_to migrate_from";
/// The engine tells agents these.
constexpr std::string_view derived_meta =
    "name timeout interval clone clone-max clone-node-max globally-unique notify promotable promoted-max "
    "promoted-node-max master-max master-node-max";
/// These steer Pacemaker's scheduler.
constexpr std::string_view foreign_meta =
    "target-role is-managed maintenance priority critical resource-stickiness requires migration-threshold "
    "failure-timeout multiple-active allow-migrate interleave ordered collocated clone-min remote-node";

/// With its full name, so that another spelling changes nothing.
std::string unit_of(const Tree& table, const Tree& agent) {
    const auto name = schema::AgentName::parse_with_units(agent.text);
    if (!name)
        refuse(agent, schema::unit_name_form);
    for (const char* key : {"params", "secrets"})
        if (!entries_of(table, key).empty())
            refuse(table.required(key), "left out, since a systemd unit takes no parameters");
    return name->text();
}

std::string agent_of(const Tree& table) {
    const auto* agent = table.find("agent");
    if (agent == nullptr)
        throw InputError(table.key_span, fmt::format("resource {} has no 'agent'", table.key));
    if (agent->as_text().starts_with("systemd:"))
        return unit_of(table, *agent);
    const auto parts = split(agent->as_text(), ":");
    if (parts.size() != 3 || std::ranges::count(agent->text, ':') != 2 || parts[0] != "ocf" ||
        !is_name(parts[1], "-.") || !is_name(parts[2], "-."))
        refuse(
            *agent,
            R"(an OCF agent's full name, such as "ocf:heartbeat:IPaddr2", or a unit, such as "systemd:nginx")");
    return agent->text;
}

std::vector<Setting> meta_of(const Tree& table, const std::string& full_name, Draft& draft) {
    auto meta = settings_of(table, "meta");
    for (const auto& setting : meta) {
        const auto name = replace_all(setting.name, "_", "-");
        if (is_one_of(name, derived_meta))
            throw InputError(setting.span,
                             fmt::format("ocf-ha itself sets the meta-attribute '{}'", setting.name));
        if (is_one_of(name, foreign_meta))
            draft.note(
                {ParseIssue::Kind::name,
                 fmt::format("{}: the meta-attribute '{}' means nothing to ocf-ha", full_name, setting.name),
                 {full_name},
                 setting.span,
                 "the agent gets it, and nothing else comes of it",
                 "use the service's own keys, such as state and max_restart",
                 false});
    }
    return meta;
}

std::vector<Operation> operations_of(const Tree& table) {
    std::vector<Operation> operations;
    const auto* timeouts = table.find("timeout");
    if (timeouts == nullptr)
        return operations;
    if (timeouts->kind != Tree::Kind::table)
        refuse(*timeouts, R"(a table by action, such as { start = "30s" })");
    timeouts->allow_only(timed_actions);
    for (const auto& entry : timeouts->children) {
        const auto limit = duration_of(entry, 1ms, longest_time);
        const auto span = entry.key_span.through(entry.span);
        operations.push_back(
            {entry.key, {{"timeout", fmt::format("{}ms", limit.count()), span, entry.span}}, {}, span});
    }
    return operations;
}

void read_monitoring(const Tree& table, Membership& membership) {
    if (const auto* interval = table.find("monitor_interval"))
        membership.monitor_interval = duration_of(*interval, 0ms, longest_time);
    read_choice(table, "on_fail", "restart move stop report", membership.on_fail);
    read_count(table, "tolerated_failures", 0, most_tries, membership.tolerated_failures);
    if (table.find("check_level") != nullptr)
        read_count(table, "check_level", 0, highest_check_level, membership.check_level.emplace());
}

void add_resource(const Tree& table, ResourceId group, Reading& reading) {
    check_name(table.key, table.key_span, "a resource");
    table.allow_only(
        "agent instance params secrets meta after monitor_interval timeout on_fail tolerated_failures "
        "check_level");
    auto membership = reading.file.memberships[group];
    membership.full_name += "." + table.key;
    read_monitoring(table, membership);
    if (const auto* name = table.find("instance");
        name != nullptr && name->as_text() != membership.full_name) {
        check_name(name->text, name->span, "an instance", "-.");
        membership.instance = {name->text, name->span};
    }
    Resource resource{.id = table.key,
                      .agent = agent_of(table),
                      .operations = operations_of(table),
                      .id_is_local = true,
                      .advised_operations = true,
                      .span = table.key_span};
    resource.parameters.push_back({settings_of(table, "params")});
    resource.secrets = secrets_of(table, "secrets", "params");
    resource.meta.push_back({meta_of(table, membership.full_name, reading.draft)});
    reading.draft.adopt(group, reading.draft.add(std::move(resource)), table.key_span);
    reading.file.memberships.push_back(std::move(membership));
}

} // namespace

void read_resource_tables(const Tree& service, Reading& reading) {
    const auto tables = entries_of(service, "resource");
    if (tables.empty())
        throw InputError(
            service.key_span,
            fmt::format("service {0} has no resource; add a [service.{0}.resource.NAME]", service.key));
    auto& memberships = reading.file.memberships;
    const auto group = static_cast<ResourceId>(memberships.size() - 1);
    std::map<std::string_view, ResourceId> ids;
    for (const auto& table : tables) {
        ids.emplace(table.key, static_cast<ResourceId>(memberships.size()));
        add_resource(table, group, reading);
    }
    bool is_ordered = false;
    read_flag(service, "ordered", is_ordered);
    for (auto id = group + 2; is_ordered && id < memberships.size(); ++id)
        memberships[id].after.push_back({id - 1, service.required("ordered").key_span});
    const auto names = [&] {
        std::vector<std::string> all(tables.size());
        std::ranges::transform(tables, all.begin(), &Tree::key);
        return all;
    };
    for (const auto& table : tables) {
        auto& membership = memberships[ids.at(table.key)];
        for (const auto& item : texts_of(table, "after"))
            if (const auto earlier = ids.find(item.text); earlier != ids.end())
                membership.after.push_back({earlier->second, item.span});
            else
                reading.note_unknown("resource " + membership.full_name, {item.text, item.span},
                                     "resource in service " + service.key, names);
    }
}

} // namespace ocfkit::config::services
