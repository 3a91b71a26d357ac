#include "world.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace ocfkit::ha::replay {
namespace {

constexpr Seconds lock_lifetime = 120;

bool is_connected(const Host& host) {
    return host.hardware.has_power && host.hardware.has_network;
}

} // namespace

World::World(Scenario given) : scenario(std::move(given)) {
    for (const auto& [name, hardware] : scenario.hardware)
        hosts.emplace(name, Host{name, hardware});
    for (const auto& entry : scenario.manager_status.nodes)
        recorded_nodes.insert(entry.first);
    for (const auto& entry : scenario.guests)
        histories[entry.first];
    for (const auto& [id, record] : scenario.manager_status.services)
        histories[id].path = {record.node};
    known_guests = std::make_shared<const Deployment>(deploy(true));
}

void World::log(std::string_view who, std::string_view text) {
    timeline += fmt::format("{:>6}s  {:<12}  {}\n", now, who, printable(text));
}

void World::log(std::string_view who, const std::vector<LogEntry>& log_entries) {
    for (const auto& entry : log_entries)
        log(who, entry.service.empty() ? entry.text : fmt::format("{}: {}", entry.service, entry.text));
}

bool World::is_member(const Host& host) const {
    const auto connected =
        std::ranges::count_if(hosts, [](const auto& entry) { return is_connected(entry.second); });
    return is_connected(host) && 2 * connected > std::ssize(hosts);
}

void World::set_power(Host& host, bool is_on) {
    host.hardware.has_network = is_on;
    if (std::exchange(host.hardware.has_power, is_on) == is_on)
        return;
    host = Host{.name = host.name, .hardware = host.hardware, .published = host.published};
    if (is_on) {
        host.crm.emplace(CrmDaemon{});
        host.lrm.emplace(LrmDaemon{});
    }
}

bool World::can_lock(const Host& host, std::string_view lock) const {
    const auto found = locks_.find(lock);
    return is_member(host) && (found == locks_.end() || found->second.holder == host.name ||
                               now - found->second.renewed > lock_lifetime);
}

bool World::take_lock(const Host& host, const std::string& lock) {
    if (!can_lock(host, lock))
        return false;
    locks_[lock] = {host.name, now};
    return true;
}

void World::free_lock(const Host& host, const std::string& lock) {
    if (can_lock(host, lock))
        locks_.erase(lock);
}

Guest* World::guest(std::string_view id) {
    const auto found = scenario.guests.find(id);
    return found == scenario.guests.end() || found->second.is_deleted ? nullptr : &found->second;
}

Deployment World::deploy(bool with_deleted) const {
    Deployment deployment;
    for (const auto& [id, each] : scenario.guests) {
        if (each.is_deleted && !with_deleted)
            continue;
        deployment.services[id] = {.name = id,
                                   .requested = with_deleted ? Requested::started : each.requested,
                                   .max_restart = each.max_restart,
                                   .max_relocate = each.max_relocate,
                                   .failback = each.failback,
                                   .moves_live = id.starts_with("vm:"),
                                   .size = each.size,
                                   .resources = {deployment.resources.size()},
                                   .digest = id};
        deployment.resources.push_back({.id = id,
                                        .service = id,
                                        .monitor_interval = {},
                                        .digest = id,
                                        .restart_digest = id,
                                        .identity_keys = {id}});
    }
    return deployment;
}

} // namespace ocfkit::ha::replay
