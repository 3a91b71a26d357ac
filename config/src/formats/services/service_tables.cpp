// [service.NAME].
#include "tables.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace ocfkit::config::services {
namespace {

using namespace std::chrono_literals;

constexpr Milliseconds longest_memory = 30 * 24h;
constexpr std::string_view promoted_suffix = ":promoted";

ServiceKind kind_of(const Tree& table) {
    bool is_promotable = false;
    read_flag(table, "promotable", is_promotable);
    bool is_clone = is_promotable;
    read_flag(table, "clone", is_clone);
    if (is_promotable && !is_clone)
        refuse(table.required("clone"), "true, or left out, in a promotable service");
    return is_promotable ? ServiceKind::promotable : is_clone ? ServiceKind::clone : ServiceKind::single;
}

void read_multi_primary(const Tree& table, Service& service) {
    bool is_set = false;
    read_flag(table, "multi_primary", is_set);
    if (!is_set)
        return;
    const auto& key = table.required("multi_primary");
    if (service.kind != ServiceKind::promotable)
        refuse(key, "false, or left out, in a service that lacks promotable = true");
    service.kind = ServiceKind::clone;
    service.multi_primary = key.key_span;
}

void read_failure_policy(const Tree& table, Service& service) {
    read_count(table, "max_restart", 0, most_tries, service.max_restart);
    read_count(table, "max_relocate", 0, most_tries, service.max_relocate);
    read_count(table, "max_failures", 0, most_tries, service.max_failures);
    if (const auto* window = table.find("failure_window"))
        service.failure_window = duration_of(*window, 1s, longest_memory);
    if (const auto* expiry = table.find("error_expiry"))
        service.error_expiry = duration_of(*expiry, 1s, longest_memory);
}

Service read_settings(const Tree& table) {
    check_name(table.key, table.key_span, "a service");
    table.allow_only(
        "state max_restart max_relocate failback cpu memory clone promotable needs "
        "host_data_may_differ resource max_failures failure_window error_expiry after ordered multi_primary");
    Service service{.name = table.key, .kind = kind_of(table), .span = table.key_span};
    read_choice(table, "state", "started stopped disabled ignored", service.requested);
    read_multi_primary(table, service);
    read_failure_policy(table, service);
    read_flag(table, "failback", service.failback);
    read_flag(table, "host_data_may_differ", service.host_data_may_differ);
    read_number(table, "cpu", most_cores, service.size.cpu);
    read_size(table, "memory", service.size.memory);
    return service;
}

/// Adds the group that is to hold a service's resources, inside a clone if it runs on every node.
void add_containers(std::size_t at, Reading& reading) {
    auto& draft = reading.draft;
    auto& service = reading.file.services[at];
    const auto add = [&](Resource::Kind kind) {
        reading.file.memberships.push_back({at, service.name});
        return draft.add({.kind = kind, .id = service.name, .id_is_local = true, .span = service.span});
    };
    auto group = service.whole =
        add(service.kind == ServiceKind::single ? Resource::Kind::group : Resource::Kind::clone);
    if (service.kind != ServiceKind::single) {
        group = add(Resource::Kind::group);
        draft.adopt(service.whole, group, service.span);
        imply(draft[service.whole], "notify", "true");
    }
    if (service.promotes())
        imply(draft[service.whole], "promotable", "true");
    if (service.promotes_all())
        imply(draft[service.whole], "promoted-max", std::to_string(draft.cluster.nodes.size()));
    imply(draft[group], "ordered", "false");
}

/// Notes a need that can never be met.
bool can_be_met(const Service& service, const Service::Need& need, Reading& reading) {
    const auto& needed = reading.file.services[need.service];
    ParseIssue issue{
        .kind = ParseIssue::Kind::role, .resources = {service.name, needed.name}, .span = need.span};
    if (need.promoted && !needed.promotes()) {
        issue.message =
            fmt::format("{0} needs {1} promoted, but {1} is not promotable", service.name, needed.name);
        issue.failure = service.name + " never starts";
        issue.advice = fmt::format("set promotable = true in [service.{}], or drop ':promoted'", needed.name);
    } else if (service.kind != ServiceKind::single && reading.file.is_on_one_node(need)) {
        issue.message = fmt::format("{} is a clone, but needs {}, which {} on one node only", service.name,
                                    needed.name, need.promoted ? "is promoted" : "runs");
        issue.failure = "its other copies never start";
        issue.advice = fmt::format("let {} run once, or let it need only clones", service.name);
    } else {
        return true;
    }
    reading.draft.note(std::move(issue));
    return false;
}

void read_needs(const Tree& table, Service& service, Reading& reading) {
    std::set<std::size_t> seen;
    for (const auto& item : texts_of(table, "needs")) {
        const bool promoted = item.text.ends_with(promoted_suffix);
        const auto name = item.text.substr(0, item.text.size() - (promoted ? promoted_suffix.size() : 0));
        if (name.find(':') != std::string::npos)
            throw InputError(item.span, R"(a need must be "SERVICE" or "SERVICE:promoted")");
        const auto needed = reading.service_named("service " + service.name, {name, item.span});
        if (!needed)
            continue;
        if (!seen.insert(*needed).second)
            throw InputError(item.span, fmt::format("'{}' is listed twice", name));
        const Service::Need need{*needed, promoted, item.span};
        if (!can_be_met(service, need, reading))
            continue;
        service.needs.push_back(need);
        if (name != service.name && reading.file.is_on_one_node(need))
            reading.draft.cluster.affinity_rules.push_back({.kind = AffinityRule::Kind::together,
                                                            .id = service.name + "-needs-" + name,
                                                            .services = {service.name, name},
                                                            .span = item.span});
    }
}

void read_earlier_services(const Tree& table, Service& service, Reading& reading) {
    std::set<std::string_view> seen;
    for (const auto& item : texts_of(table, "after")) {
        if (!seen.insert(item.text).second)
            throw InputError(item.span, fmt::format("'{}' is listed twice", item.text));
        if (const auto earlier = reading.service_named("service " + service.name, {item.text, item.span}))
            service.after.push_back({*earlier, item.span});
    }
}

} // namespace

void read_service_tables(const Tree& root, Reading& reading) {
    auto& file = reading.file;
    const auto tables = entries_of(root, "service");
    for (const auto& table : tables)
        file.services.push_back(read_settings(table));
    std::ranges::sort(file.services, {}, &Service::name);
    for (const auto& table : tables)
        if (const auto at = file.find_service(table.key)) {
            add_containers(*at, reading);
            read_resource_tables(table, reading);
            read_needs(table, file.services[*at], reading);
            read_earlier_services(table, file.services[*at], reading);
        }
}

} // namespace ocfkit::config::services
