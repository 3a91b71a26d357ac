// The life of a CRM daemon: its election, its lock and watchdog, and the facts that it hands to the manager.

#include "world.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>

namespace ocfkit::ha::replay {
namespace {

using Office = CrmDaemon::Office;

constexpr Seconds overdue_after = 60;
constexpr Seconds forgotten_after = 3600;
constexpr int most_idle_rounds = 90;
constexpr Capacity default_capacity{24, 128 * gibibyte};
/// The operations that hold these end with their node.
constexpr std::string_view locks_cleared_by_recovery =
    "backup mounted migrate clone rollback snapshot snapshot-delete suspending suspended";

void log(World& world, const Host& host, std::string_view text) {
    world.log(host.name + "/crm", text);
}

bool has_guests(const World& world) {
    return std::ranges::any_of(world.scenario.guests,
                               [](const auto& entry) { return !entry.second.is_deleted; });
}

bool has_work(const World& world, const Host& host) {
    if (has_guests(world))
        return true;
    const auto& manager_status = world.scenario.manager_status;
    if (const auto master = manager_status.nodes.find(world.scenario.master);
        master != manager_status.nodes.end() && master->first != host.name &&
        master->second == NodeState::online)
        return false;
    return !world.commands.empty() || !manager_status.services.empty() || manager_status.disarm ||
           std::ranges::any_of(manager_status.nodes, [&](const auto& entry) {
               return entry.second == NodeState::maintenance &&
                      !manager_status.maintenance.contains(entry.first);
           });
}

bool may_stand(const World& world, const Host& host) {
    return host.can_read && host.can_update && has_work(world, host) &&
           std::ranges::none_of(world.scenario.manager_status.services, [&](const auto& entry) {
               return entry.second.state == ServiceState::fence && entry.second.node == host.name;
           });
}

void resign(World& world, Host& host, std::string_view reason) {
    log(world, host, std::string("is no longer the master: ").append(reason));
    world.free_lock(host, {});
    host.crm_watchdog.reset();
    host.crm->office.reset();
}

Load load_of(World& world, const Host& host) {
    Load load{host.hardware.capacity};
    if (world.scenario.scheduling.load == Scheduling::Load::dynamic)
        load.capacity = {load.capacity.cpu > 0 ? load.capacity.cpu : default_capacity.cpu,
                         load.capacity.memory > 0 ? load.capacity.memory : default_capacity.memory};
    for (const auto& id : host.running)
        if (const auto* guest = world.guest(id); guest != nullptr && guest->owner == host.name)
            load.used = {load.used.cpu + guest->use.cpu, load.used.memory + guest->use.memory};
    return load;
}

Seconds silence_of(const World& world, const Office& office, std::string_view node) {
    const auto found = office.last_seen.find(node);
    return found == office.last_seen.end() ? 0 : world.now - found->second;
}

ByName<NodeFacts> observe_nodes(World& world, const Host& master, Office& office) {
    ByName<NodeFacts> nodes;
    for (const auto& [name, host] : world.hosts) {
        nodes[name] = {.is_member = world.is_member(host),
                       .report = host.published,
                       .report_is_current = true,
                       .load = load_of(world, host)};
        if (world.is_member(host)) {
            office.last_seen[name] = world.now;
            world.recorded_nodes.insert(name);
        }
    }
    for (const auto& entry : office.manager_status.nodes)
        nodes[entry.first];
    for (const auto& entry : office.manager_status.services)
        nodes[entry.second.node];
    for (auto& [name, facts] : nodes) {
        facts.is_overdue = silence_of(world, office, name) >= overdue_after;
        facts.is_down = world.can_lock(master, name);
    }
    return nodes;
}

void forget_gone_nodes(World& world, Office& office) {
    std::erase_if(office.manager_status.nodes, [&](const auto& entry) {
        if (entry.second != NodeState::gone)
            return false;
        office.last_seen.emplace(entry.first, world.now);
        if (silence_of(world, office, entry.first) < forgotten_after)
            return false;
        world.recorded_nodes.erase(entry.first);
        return true;
    });
}

void carry_out(World& world, const Host& master, Office& office, const Round& round) {
    for (const auto& node : round.awaited) {
        office.last_seen.emplace(node, world.now);
        world.recorded_nodes.insert(node);
    }
    for (const auto& node : round.fenced) {
        world.take_lock(master, node);
        world.fenced.push_back(node);
    }
    for (const auto& [id, node, is_recovery] : round.assignments) {
        if (auto& path = world.histories[id].path; path.empty() || path.back() != node)
            path.push_back(node);
        if (auto* guest = world.guest(id); guest != nullptr && is_recovery) {
            guest->owner = node;
            if (is_one_of(guest->lock, locks_cleared_by_recovery))
                guest->lock.clear();
        }
    }
    // Proxmox writes an ordered stop into the configuration.
    for (const auto& [id, word] : std::exchange(office.manager_status.overrides, {}))
        world.scenario.guests.at(id).requested = word.requested;
}

void hold_round(World& world, const Host& host, Office& office) {
    SchedulerInput input{.nodes = observe_nodes(world, host, office),
                         .commands = world.commands,
                         .is_tick = true,
                         .manner = Manner::proxmox};
    auto deployment = world.deploy(false);
    for (const auto& entry : world.hosts)
        deployment.nodes.push_back({entry.first});
    deployment.scheduling = world.scenario.scheduling;
    deployment.rules = world.scenario.rules;
    deployment.affinities = resolve_affinities(deployment.rules, world.recorded_nodes.size());
    ProxmoxFacts facts{host.name};
    for (const auto& [id, guest] : world.scenario.guests) {
        facts.owners[id] = guest.owner;
        facts.use[id] = guest.use;
    }
    input.deployment = &deployment;
    input.proxmox = &facts;

    auto round = run_round(std::move(office.manager_status), input, office.memory);
    office.manager_status = std::move(round.manager_status);
    world.log(host.name + "/crm", round.log_entries);
    if (const auto state = office.manager_status.nodes.at(host.name);
        state != NodeState::online && state != NodeState::maintenance)
        return;
    carry_out(world, host, office, round);
    forget_gone_nodes(world, office);
    world.commands.clear();
    world.scenario.manager_status = office.manager_status;
    world.scenario.master = host.name;
}

bool is_all_disarmed(const World& world, const ManagerStatus& manager_status) {
    return manager_status.disarm && manager_status.disarm->is_complete &&
           std::ranges::all_of(world.hosts, [&](const auto& entry) {
               const auto& [name, host] = entry;
               return manager_status.nodes.at(name) != NodeState::online ||
                      (host.published && host.published->mode == Mode::disarm);
           });
}

void keep_office(World& world, Host& host) {
    auto& office = host.crm->office;
    if (!office) {
        if (!may_stand(world, host) || !world.take_lock(host, {}))
            return;
        office = Office{world.scenario.manager_status};
        log(world, host, "is the master");
    } else if (!world.take_lock(host, {})) {
        return resign(world, host, "it has lost the lock");
    }
    host.crm_watchdog = world.now;
    office->idle_rounds = has_guests(world) || !world.commands.empty() ? 0 : office->idle_rounds + 1;
    if (office->idle_rounds > most_idle_rounds)
        resign(world, host, "there are no services");
}

} // namespace

bool take_crm_turn(World& world, Host& host) {
    keep_office(world, host);
    auto& crm = *host.crm;
    if (crm.is_exiting) {
        if (crm.office)
            resign(world, host, "it exits");
        return false;
    }
    if (!crm.office)
        return true;
    if (host.can_read && host.can_update)
        hold_round(world, host, *crm.office);
    if (is_all_disarmed(world, crm.office->manager_status))
        host.crm_watchdog.reset();
    return true;
}

} // namespace ocfkit::ha::replay
